package io.tapline.channel;

import io.tapline.filter.Step;

/** An input that has its place in one channel's order. */
public sealed interface Timed extends Input permits Sample, Block, Control, Skip {
  /** The time of an input that has none. */
  long NO_TIME = Step.NO_TIME;

  /** Epoch milliseconds, or {@link #NO_TIME}. */
  long time();

  /** Where the input came from, for a reject to name. */
  Origin origin();
}
