package io.tapline.channel;

/**
 * An input that may have overtaken earlier ones of its channel.
 *
 * @param input what has to wait for its turn
 * @param readAt when it was read, in epoch milliseconds
 * @param sentAt {@link Timed#NO_TIME} to order it by sample time. Otherwise it keeps its place
 *     among the inputs of its partition, and this time of sending orders it against other
 *     partitions'
 */
public record Unordered(Timed input, long readAt, long sentAt) implements Input {
  /** An input that is ordered by its sample time. */
  public Unordered(Timed input, long readAt) {
    this(input, readAt, Timed.NO_TIME);
  }

  @Override
  public String channel() {
    return input.channel();
  }
}
