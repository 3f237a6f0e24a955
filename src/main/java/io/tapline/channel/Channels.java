package io.tapline.channel;

import java.util.Map;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Function;

/** Any number of channels in memory: what the Flink job does, without Flink. */
public final class Channels implements Consumer<Input> {
  /** Channels may take this part of the heap, and inputs that wait a quarter as much. */
  private static final int HEAP_DIVISOR = 2;

  private final ChannelLimit limit;
  private final LiveChannels channels;
  private final Consumer<Output> outputs;
  private final BiConsumer<String, String> advice;
  private final Reorder reorder;

  /**
   * Starts with no channels.
   *
   * @param models gives a channel's model by its name
   * @param maxChannels new channels past this many are rejected; zero for what memory holds
   * @param outputs takes each result and reject
   * @param advice takes a channel's name and which of its settings to change
   */
  public Channels(
      Function<String, Model> models,
      int maxChannels,
      Consumer<Output> outputs,
      BiConsumer<String, String> advice) {
    long memory = Runtime.getRuntime().maxMemory() / HEAP_DIVISOR;
    limit = maxChannels > 0 ? ChannelLimit.ofCount(maxChannels) : ChannelLimit.ofBytes(memory);
    channels = new LiveChannels(models, limit);
    reorder = new Reorder(this::process, memory / 4);
    this.outputs = outputs;
    this.advice = advice;
  }

  @Override
  public void accept(Input input) {
    if (input instanceof Reject reject) {
      outputs.accept(reject);
    } else {
      reorder.accept(input);
    }
  }

  /** Gives the results of the {@link Unordered} inputs that are still waiting. */
  public void finish() {
    reorder.releaseAll();
  }

  /** The channels, in order of first appearance. */
  public Map<String, Channel> byName() {
    return channels.byName();
  }

  private void process(Timed input) {
    Channel channel = channels.forUpdate(input.channel());
    if (channel == null) {
      outputs.accept(limit.refuse(input));
      return;
    }
    Output output = channel.accept(input);
    if (output != null) {
      outputs.accept(output);
    }
    channel.takeAdvice().ifPresent(text -> advice.accept(input.channel(), text));
  }
}
