package io.tapline.channel;

import io.tapline.filter.Step;

/**
 * An input that has its place in one channel's order: a {@link Sample}, {@link Block}, {@link
 * Control} or {@link Skip}. It is open only for Tapline's own use.
 */
public non-sealed interface Timed extends Input {
  /** The time of an input that has none. */
  long NO_TIME = Step.NO_TIME;

  /** Epoch milliseconds, or {@link #NO_TIME}. */
  long time();

  /** Where the input came from, for a reject to name. */
  Origin origin();
}
