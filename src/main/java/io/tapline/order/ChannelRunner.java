package io.tapline.order;

import io.tapline.channel.Channel;
import io.tapline.channel.Input;
import io.tapline.channel.Output;
import io.tapline.channel.Reject;
import io.tapline.channel.Skip;
import io.tapline.channel.Timed;
import io.tapline.channel.Unordered;
import java.util.function.BiConsumer;
import java.util.function.Consumer;

/** Takes each input past the limit on channels, through its wait if it has one, to its channel. */
public final class ChannelRunner implements Consumer<Input> {
  private final ChannelTable channels;
  private final ChannelLimit limit;
  private final Consumer<Output> outputs;
  private final BiConsumer<String, String> advice;
  private final ReorderBuffer reorder;

  /**
   * Runs the channels of a table.
   *
   * @param laneBytes see {@link ReorderBuffer#ReorderBuffer(Consumer, long)}
   * @param outputs takes each result and reject
   * @param advice takes a channel's name and which of its settings to change
   */
  public ChannelRunner(
      ChannelTable channels,
      ChannelLimit limit,
      long laneBytes,
      Consumer<Output> outputs,
      BiConsumer<String, String> advice) {
    this.channels = channels;
    this.limit = limit;
    this.outputs = outputs;
    this.advice = advice;
    reorder = new ReorderBuffer(this::process, laneBytes);
  }

  @Override
  public void accept(Input input) {
    if (input instanceof Reject reject) {
      outputs.accept(reject);
    } else if (input instanceof Unordered unordered
        && !reorder.holds(input.channel())
        && !channels.admit(input.channel())) {
      refuse(unordered.input());
    } else {
      reorder.accept(input);
    }
  }

  /** The inputs that wait for their turn. */
  public ReorderBuffer held() {
    return reorder;
  }

  private void refuse(Timed input) {
    // A skip's sample has had its reject.
    if (!(input instanceof Skip)) {
      outputs.accept(limit.refuse(input));
    }
  }

  private void process(Timed input) {
    Channel channel = channels.forUpdate(input.channel());
    if (channel == null) {
      refuse(input);
      return;
    }
    Output output = channel.accept(input);
    if (output != null) {
      outputs.accept(output);
    }
    channel.takeForecast().ifPresent(outputs);
    channel.takeAdvice().ifPresent(text -> advice.accept(input.channel(), text));
  }
}
