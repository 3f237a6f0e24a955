package io.tapline.align;

import io.tapline.channel.Origin;
import io.tapline.channel.Timed;

/**
 * An input on its way to a {@link Meeting}.
 *
 * @param channel the meeting's key, which stands in for a channel while it is shuffled and ordered
 * @param input a sample, or else a control
 * @param goesOn whether it has yet to reach its own channel; if not, it is a copy
 */
public record Routed(String channel, Timed input, boolean goesOn) implements Timed {
  @Override
  public long time() {
    return input.time();
  }

  @Override
  public Origin origin() {
    return input.origin();
  }
}
