package io.tapline.lab.tune;

import io.tapline.channel.Block;
import io.tapline.channel.BlockResult;
import io.tapline.channel.Channel;
import io.tapline.channel.Control;
import io.tapline.channel.Event;
import io.tapline.channel.Input;
import io.tapline.channel.Model;
import io.tapline.channel.Output;
import io.tapline.channel.Reject;
import io.tapline.channel.Result;
import io.tapline.channel.Sample;
import io.tapline.channel.Skip;
import io.tapline.channel.Timed;
import io.tapline.config.TaplineException;
import io.tapline.filter.FilterSpec;
import io.tapline.filter.Rule;
import io.tapline.filter.Shape;
import io.tapline.order.ReorderBuffer;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Keeps the samples that {@code replay} would learn, channel by channel. Of a channel that restarts
 * it keeps the longest run. When memory runs short it keeps the start of each long channel.
 */
final class Recorder implements Consumer<Input> {
  /** The settings of more would be too long a file for the YAML reader. */
  static final int MAX_CHANNELS = 20_000;

  /** The cheapest model. Only its channel's verdict on each input is wanted. */
  private static final Model GATE = new Model(FilterSpec.of(Rule.NLMS, 1), 1, 1);

  private final Map<String, ChannelRuns> channels = new LinkedHashMap<>();
  private final ReorderBuffer reorder = new ReorderBuffer(this::process, Long.MAX_VALUE);
  private final Consumer<Reject> rejects;
  private final int budget;
  private int channelLimit;
  private long held;
  private boolean cutShort;

  /** The budget is how many numbers may be held in all. */
  Recorder(int budget, Consumer<Reject> rejects) {
    this.budget = budget;
    this.rejects = rejects;
    channelLimit = budget;
  }

  @Override
  public void accept(Input input) {
    if (input instanceof Reject reject) {
      rejects.accept(reject);
    } else {
      reorder.accept(input);
    }
  }

  /** Ends the recording, and gives the channels in order of first appearance. */
  List<RecordedChannel> finish() {
    reorder.releaseAll();
    return channels.values().stream().map(ChannelRuns::longest).filter(s -> s.size() > 0).toList();
  }

  /** Whether samples were dropped for lack of memory. */
  boolean cutShort() {
    return cutShort;
  }

  private void process(Timed input) {
    ChannelRuns runs = channels.computeIfAbsent(input.channel(), ChannelRuns::new);
    if (channels.size() > MAX_CHANNELS) {
      throw new TaplineException(
          "tune takes at most " + MAX_CHANNELS + " channels; give it a typical few");
    }
    held -= runs.numbers();
    runs.take(input, runs.gate.accept(input));
    held += runs.numbers();
    while (held > budget) {
      channelLimit -= channelLimit / 4;
      held = channels.values().stream().mapToLong(ChannelRuns::truncate).sum();
      cutShort = true;
    }
  }

  private final class ChannelRuns {
    final Channel gate = new Channel(GATE);
    private RecordedChannel current;
    private RecordedChannel earlier;

    ChannelRuns(String channel) {
      current = new RecordedChannel(channel, Shape.OWN_PAST, 0);
      earlier = new RecordedChannel(channel, Shape.OWN_PAST, 0);
    }

    void take(Timed input, @Nullable Output verdict) {
      if (input instanceof Skip skip) {
        if (current.shape.kind() == Shape.Kind.REFERENCE
            && current.size() > 0
            && current.numbers() < channelLimit) {
          current.addSkip(skip);
        }
      } else if (verdict instanceof Reject reject && !(input instanceof Control)) {
        rejects.accept(reject);
      } else if (verdict instanceof Result result && input instanceof Sample sample) {
        begin(result.n(), result.event(), sample.shape());
        add(result.n(), sample.time(), sample.value(), sample.x(), 0);
      } else if (verdict instanceof BlockResult result) {
        Block block = result.block();
        begin(result.n(), result.event(), block.shape());
        for (int i = 0; i < block.values().length; i++) {
          add(
              result.n() + i,
              block.timeOf(i),
              block.values()[i],
              block.x(),
              i * block.shape().width());
        }
      }
    }

    private void begin(long n, Event event, Shape shape) {
      if (n == 1 || event == Event.RESET || !shape.equals(current.shape)) {
        earlier = longest();
        current = new RecordedChannel(current.channel, shape, n);
      }
    }

    private void add(long n, long time, double value, double[] x, int from) {
      // Once a sample has been dropped, a later one would leave a hole.
      if (n == current.firstN + current.results() && current.numbers() < channelLimit) {
        current.add(time, value, x, from);
      } else {
        cutShort = true;
      }
    }

    RecordedChannel longest() {
      return current.size() > earlier.size() ? current : earlier;
    }

    long numbers() {
      return (long) current.numbers() + earlier.numbers();
    }

    long truncate() {
      current.truncate(channelLimit);
      earlier.truncate(channelLimit);
      return numbers();
    }
  }
}
