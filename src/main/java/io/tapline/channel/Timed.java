package io.tapline.channel;

/** An input that has its place in one channel's order. */
public sealed interface Timed extends Input permits Sample, Block, Control {
  /** The time of an input that has none. */
  long NO_TIME = Long.MIN_VALUE;

  /** Epoch milliseconds, or {@link #NO_TIME}. */
  long time();

  /** Where the input came from, for a reject to name. */
  Origin origin();
}
