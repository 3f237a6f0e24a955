package io.tapline.channel;

import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Function;

/** Any number of channels in memory: what the Flink job does, without Flink. */
public final class Channels implements Consumer<Input> {
  private final Map<String, Channel> byName = new LinkedHashMap<>();
  private final Function<String, Channel> newChannel;
  private final Consumer<Output> outputs;
  private final BiConsumer<String, String> advice;
  private final Reorder reorder = new Reorder(this::process);

  /**
   * Starts with no channels.
   *
   * @param models gives a channel's model by its name
   * @param outputs takes each result and reject
   * @param advice takes a channel's name and which of its settings to change
   */
  public Channels(
      Function<String, Model> models, Consumer<Output> outputs, BiConsumer<String, String> advice) {
    this.newChannel = name -> new Channel(models.apply(name));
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
    return Collections.unmodifiableMap(byName);
  }

  private void process(Timed input) {
    Channel channel = byName.get(input.channel());
    if (channel == null) {
      channel = byName.computeIfAbsent(input.channel(), newChannel);
    }
    Output output = channel.accept(input);
    if (output != null) {
      outputs.accept(output);
    }
    channel.takeAdvice().ifPresent(text -> advice.accept(input.channel(), text));
  }
}
