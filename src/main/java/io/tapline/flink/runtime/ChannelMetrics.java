package io.tapline.flink.runtime;

import io.tapline.channel.Alarm;
import io.tapline.channel.BlockResult;
import io.tapline.channel.Event;
import io.tapline.channel.GroupResult;
import io.tapline.channel.Output;
import io.tapline.channel.Reject;
import io.tapline.channel.Result;
import io.tapline.episode.Episode.Change;
import io.tapline.order.ChannelLimit;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.flink.api.common.state.ListState;
import org.apache.flink.api.common.state.ListStateDescriptor;
import org.apache.flink.api.common.state.OperatorStateStore;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.metrics.Counter;
import org.apache.flink.metrics.Gauge;
import org.apache.flink.metrics.MetricGroup;
import org.apache.flink.metrics.SimpleCounter;

/** Counts what a subtask's channels give. No metric is for one channel: there may be millions. */
public final class ChannelMetrics {
  private final Counter samples;
  private final Counter alarms;
  private final Counter divergences;
  private final Counter late;
  private final Map<Reject.Reason, Counter> rejects = new EnumMap<>(Reject.Reason.class);
  private final Counter frames;

  /** After a rescale only the sum of all subtasks' is right. */
  private final Counter openEpisodes = new SimpleCounter();

  private final ListState<Long> savedEpisodes;

  public ChannelMetrics(
      MetricGroup operator, OperatorStateStore store, ChannelLimit limit, Gauge<Integer> held)
      throws Exception {
    savedEpisodes = store.getListState(new ListStateDescriptor<>("open-episodes", Types.LONG));
    savedEpisodes.get().forEach(openEpisodes::inc);
    MetricGroup group = operator.addGroup("tapline");
    samples = group.counter("samples");
    alarms = group.counter("alarms");
    divergences = group.counter("divergences");
    late = group.counter("late");
    frames = group.counter("frames");
    group.gauge("open_episodes", openEpisodes::getCount);
    group.gauge("channels", limit::channels);
    group.gauge("channel_limit_used", limit::usage);
    group.gauge("held", held);
    for (Reject.Reason reason : Reject.Reason.values()) {
      rejects.put(reason, group.addGroup("reason", reason.code()).counter("rejects"));
    }
  }

  public long samples() {
    return samples.getCount();
  }

  public void snapshot() throws Exception {
    savedEpisodes.update(List.of(openEpisodes.getCount()));
  }

  public void count(Output output) {
    if (output instanceof Result result) {
      count(1, result.event());
    } else if (output instanceof BlockResult result) {
      count(result.residuals().length, result.event());
    } else if (output instanceof GroupResult) {
      frames.inc();
    } else if (output instanceof Alarm alarm && alarm.state() == Change.OPEN) {
      alarms.inc();
      openEpisodes.inc();
    } else if (output instanceof Alarm alarm && alarm.state() == Change.CLOSED) {
      openEpisodes.dec();
    } else if (output instanceof Reject reject) {
      Objects.requireNonNull(rejects.get(reject.reason())).inc();
    }
  }

  private void count(int sampleCount, Event event) {
    samples.inc(sampleCount);
    if (event == Event.DIVERGED) {
      divergences.inc();
    } else if (event == Event.LATE) {
      late.inc();
    }
  }
}
