package io.tapline.bench.accuracy;

import io.tapline.channel.Alarm;
import io.tapline.channel.Model;
import io.tapline.channel.Result;
import io.tapline.channel.Sample;
import io.tapline.config.Models;
import io.tapline.episode.Episode.Change;
import io.tapline.filter.Step;
import io.tapline.order.InMemoryChannels;
import java.util.function.IntToLongFunction;

/** What one channel with the default settings said of each of its values. */
final class ChannelRun {
  final boolean[] alarms;
  final boolean[] inTrouble;
  final double[] severities;

  /** Of values that have no times. */
  ChannelRun(double[] values) {
    this(values, row -> Step.NO_TIME);
  }

  ChannelRun(double[] values, IntToLongFunction timeOf) {
    alarms = new boolean[values.length];
    inTrouble = new boolean[values.length];
    severities = new double[values.length];
    InMemoryChannels channel =
        new InMemoryChannels(
            Models.of(Model.DEFAULT),
            0,
            output -> {
              if (output instanceof Result result) {
                take(result);
              } else if (output instanceof Alarm alarm && alarm.state() == Change.CLOSED) {
                inTrouble[(int) alarm.n() - 1] = false;
              }
            },
            (name, advice) -> {});
    for (int row = 0; row < values.length; row++) {
      channel.accept(Sample.of("c", timeOf.applyAsLong(row), values[row]));
    }
  }

  private void take(Result result) {
    int row = (int) result.n() - 1;
    alarms[row] = result.alarm();
    inTrouble[row] = result.alarm() || (row > 0 && inTrouble[row - 1]);
    severities[row] = result.severity();
  }
}
