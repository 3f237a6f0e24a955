package io.tapline.order;

import io.tapline.channel.Block;
import io.tapline.channel.BlockResult;
import io.tapline.channel.Channel;
import io.tapline.channel.ChannelLayout;
import io.tapline.channel.Control;
import io.tapline.channel.Input;
import io.tapline.channel.Model;
import io.tapline.channel.Output;
import io.tapline.channel.Reject;
import io.tapline.channel.Result;
import io.tapline.channel.Sample;
import io.tapline.channel.Skip;
import io.tapline.channel.Timed;
import io.tapline.channel.Unordered;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import java.util.function.Consumer;

/** Takes each input past the limit on channels, through its wait if it has one, to its channel. */
public final class ChannelRunner implements Consumer<Input> {
  private final ChannelTable channels;
  private final ModelTable models;
  private final ChannelLimit limit;
  private final Consumer<Output> outputs;
  private final BiConsumer<String, String> advice;
  private final Batch batch;
  private final ReorderBuffer reorder;
  private final SilenceWatch silences;

  /**
   * Runs the channels of a table.
   *
   * @param laneBytes see {@link ReorderBuffer#ReorderBuffer(Consumer, long)}
   * @param gathering for inputs that wait until {@link #flush}, to be run channel by channel
   * @param outputs takes each result, forecast, alarm and reject
   * @param advice takes a channel's name and which of its settings to change
   */
  public ChannelRunner(
      ChannelTable channels,
      ModelTable models,
      ChannelLimit limit,
      long laneBytes,
      Batch.Bounds gathering,
      SilenceWatch.Clock clock,
      Consumer<Output> outputs,
      BiConsumer<String, String> advice) {
    this.channels = channels;
    this.models = models;
    this.limit = limit;
    this.outputs = outputs;
    this.advice = advice;
    batch = new Batch(this::process, channels, gathering);
    reorder = new ReorderBuffer(batch, laneBytes);
    silences = new SilenceWatch(clock, this::noteSilence);
  }

  @Override
  public void accept(Input input) {
    Input bare = input instanceof Unordered unordered ? unordered.input() : input;
    if (!(bare instanceof Timed)) {
      outputs.accept((Output) input);
    } else if (bare instanceof Control control && control.toGroup()) {
      outputs.accept(
          Reject.of(control, Reject.Reason.BAD_CONTROL, "it names a group, and there are none"));
    } else if (input instanceof Unordered unordered
        && !(bare instanceof Control)
        && !reorder.holds(input.channel())
        && !channels.admit(input.channel())) {
      refuse(unordered.input());
    } else {
      reorder.accept(input);
    }
  }

  /** Processes the inputs that have been gathered. */
  public void flush() {
    batch.flush();
  }

  /** The inputs that wait for their turn. */
  public ReorderBuffer held() {
    return reorder;
  }

  /** The channels that may fall silent. */
  public SilenceWatch silences() {
    return silences;
  }

  private void noteSilence(String name) {
    Channel channel = Objects.requireNonNull(channels.forUpdate(name));
    channel.noteSilence(name);
    channel.takeAlarms().forEach(outputs);
  }

  private void refuse(Timed input) {
    // A skip's sample has had its reject.
    if (!(input instanceof Skip)) {
      outputs.accept(limit.refuse(input));
    }
  }

  private void process(Timed input) {
    if (input instanceof Control control) {
      obey(control);
      return;
    }
    Channel channel = channels.forUpdate(input.channel());
    if (channel != null) {
      run(input, channel);
    } else {
      refuse(input);
    }
  }

  private void obey(Control control) {
    Optional<Reject> asPattern = control.asPattern();
    Channel channel = channels.forControl(control.channel(), asPattern.isEmpty());
    if (channel == null) {
      outputs.accept(asPattern.orElseGet(() -> limit.refuse(control)));
    } else if (control.action() == Control.Action.SET) {
      set(control, channel);
    } else {
      run(control, channel);
    }
  }

  private void set(Control control, Channel channel) {
    Map<String, String> overrides = new TreeMap<>();
    if (!control.settings().isEmpty()) {
      overrides.putAll(ChannelLayout.overrides(channel));
    }
    control
        .settings()
        .forEach((key, text) -> {
          // A null for "forecast" also drops the keys inside it.
          overrides.keySet().removeIf(old -> text.isEmpty() && (old + ".").startsWith(key + "."));
          if (!text.isEmpty()) {
            overrides.put(key, text);
          }
        });
    Model model;
    try {
      model = models.forChannel(control.channel(), overrides, control.settings().keySet());
    } catch (IllegalArgumentException e) {
      outputs.accept(Reject.of(control, Reject.Reason.BAD_CONTROL, String.valueOf(e.getMessage())));
      return;
    }
    ChannelLayout.override(channel, overrides, model);
    silences.adopt(control.channel(), channel);
  }

  private void run(Timed input, Channel channel) {
    boolean watched = !channel.model().silentAfter().isZero();
    if (watched && (input instanceof Sample || input instanceof Block)) {
      silences.anticipate(input);
    }
    Output output = channel.accept(input);
    if (output != null) {
      outputs.accept(output);
    }
    if (watched && (output instanceof Result || output instanceof BlockResult)) {
      silences.hear(input.channel(), channel);
    } else if (watched) {
      silences.review(input.channel(), channel);
    }
    channel.takeAlarms().forEach(outputs);
    channel.takeForecast().ifPresent(outputs);
    channel.takeAdvice().ifPresent(text -> advice.accept(input.channel(), text));
  }
}
