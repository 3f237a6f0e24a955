package io.tapline.alarm;

import io.tapline.channel.Alarm;
import io.tapline.channel.Input;
import io.tapline.channel.Result;
import io.tapline.channel.Sample;
import io.tapline.episode.Episode.Change;
import io.tapline.testing.Replay;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntToDoubleFunction;
import java.util.stream.IntStream;

/** One channel with the default filter, and what it says. Samples are counted from 0. */
final class Watched {
  final List<Result> results;

  /** The last record of each episode that has closed. */
  final List<Alarm> closed;

  Watched(int samples, IntToDoubleFunction valueAt) {
    this(samples(samples, 1000, valueAt));
  }

  Watched(List<Input> inputs) {
    Replay replay = new Replay(inputs);
    results = replay.of(Result.class);
    closed = replay.of(Alarm.class).stream().filter(one -> one.state() == Change.CLOSED).toList();
  }

  static List<Input> samples(int count, long interval, IntToDoubleFunction valueAt) {
    List<Input> samples = new ArrayList<>();
    for (int n = 0; n < count; n++) {
      samples.add(Sample.of("c", 1_767_225_600_000L + n * interval, valueAt.applyAsDouble(n)));
    }
    return samples;
  }

  List<Integer> alarms() {
    return IntStream.range(0, results.size()).filter(n -> results.get(n).alarm()).boxed().toList();
  }
}
