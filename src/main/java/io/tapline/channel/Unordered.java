package io.tapline.channel;

/**
 * An input that may have overtaken earlier ones of its channel.
 *
 * @param input what has to wait for its turn
 * @param readAt when it was read, in epoch milliseconds
 */
public record Unordered(Timed input, long readAt) implements Input {
  @Override
  public String channel() {
    return input.channel();
  }
}
