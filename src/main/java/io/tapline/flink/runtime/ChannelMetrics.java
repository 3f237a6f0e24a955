package io.tapline.flink.runtime;

import io.tapline.channel.BlockResult;
import io.tapline.channel.Event;
import io.tapline.channel.Output;
import io.tapline.channel.Reject;
import io.tapline.channel.Result;
import io.tapline.order.ChannelLimit;
import java.util.EnumMap;
import java.util.Map;
import java.util.Objects;
import org.apache.flink.metrics.Counter;
import org.apache.flink.metrics.Gauge;
import org.apache.flink.metrics.MetricGroup;

/** Counts what a subtask's channels give. No metric is for one channel: there may be millions. */
public final class ChannelMetrics {
  private final Counter samples;
  private final Counter alarms;
  private final Counter divergences;
  private final Counter late;
  private final Map<Reject.Reason, Counter> rejects = new EnumMap<>(Reject.Reason.class);

  public ChannelMetrics(MetricGroup operator, ChannelLimit limit, Gauge<Integer> held) {
    MetricGroup group = operator.addGroup("tapline");
    samples = group.counter("samples");
    alarms = group.counter("alarms");
    divergences = group.counter("divergences");
    late = group.counter("late");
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

  public void count(Output output) {
    if (output instanceof Result result) {
      count(1, result.alarm() ? 1 : 0, result.event());
    } else if (output instanceof BlockResult result) {
      count(result.residuals().length, result.alarms().length, result.event());
    } else if (output instanceof Reject reject) {
      Objects.requireNonNull(rejects.get(reject.reason())).inc();
    }
  }

  private void count(int sampleCount, int alarmCount, Event event) {
    samples.inc(sampleCount);
    alarms.inc(alarmCount);
    if (event == Event.DIVERGED) {
      divergences.inc();
    } else if (event == Event.LATE) {
      late.inc();
    }
  }
}
