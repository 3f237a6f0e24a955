package io.tapline.order;

import io.tapline.channel.Channel;
import io.tapline.channel.Input;
import io.tapline.channel.Output;
import io.tapline.channel.Unordered;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.function.Consumer;

/** Any number of channels in memory: what the Flink job does, without Flink. */
public final class InMemoryChannels implements Consumer<Input> {
  /** Channels may take this part of the heap, and inputs that wait a quarter as much. */
  private static final int HEAP_DIVISOR = 2;

  private final LiveChannels channels;
  private final ChannelRunner runner;

  /**
   * Starts with no channels.
   *
   * @param models gives a channel's model by its name
   * @param maxChannels new channels past this many are rejected; zero for what memory holds
   * @param outputs takes each result, forecast, alarm and reject
   * @param advice takes a channel's name and which of its settings to change
   */
  public InMemoryChannels(
      ModelTable models,
      int maxChannels,
      Consumer<Output> outputs,
      BiConsumer<String, String> advice) {
    long memory = Runtime.getRuntime().maxMemory() / HEAP_DIVISOR;
    ChannelLimit limit =
        maxChannels > 0 ? ChannelLimit.ofCount(maxChannels) : ChannelLimit.ofBytes(memory);
    channels = new LiveChannels(models, limit);
    runner =
        new ChannelRunner(
            channels,
            models,
            limit,
            memory / 4,
            Batch.Bounds.NONE,
            SilenceWatch.Clock.SAMPLE_TIME,
            outputs,
            advice);
  }

  @Override
  public void accept(Input input) {
    runner.accept(input);
  }

  /**
   * Gives the results of the {@link Unordered} inputs that are still waiting, and the alarms of the
   * channels that fell silent before the others ended.
   */
  public void finish() {
    runner.held().releaseAll();
    byName().values().stream()
        .mapToLong(Channel::lastTime)
        .max()
        .ifPresent(runner.silences()::advance);
  }

  /** The channels, in order of first appearance. */
  public Map<String, Channel> byName() {
    return channels.byName();
  }
}
