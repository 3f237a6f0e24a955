package io.tapline.lab;

import static org.assertj.core.api.Assertions.assertThat;

import io.tapline.channel.Alarm;
import io.tapline.channel.Result;
import io.tapline.channel.Sample;
import io.tapline.episode.Episode.Change;
import io.tapline.testing.Replay;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SimulatedSensorsTest {
  @ParameterizedTest
  @ValueSource(longs = {1, 7, 42})
  void everyChannelClearlyBeatsRepeatingTheLastValue(long seed) {
    Map<String, List<Result>> channels =
        results(seed).stream().collect(Collectors.groupingBy(Result::channel));
    assertThat(channels).hasSize(10);
    channels.forEach((name, results) -> {
      double residuals = 0;
      double changes = 0;
      for (int i = 1; i < results.size(); i++) {
        residuals += Math.pow(results.get(i).residual(), 2);
        changes += Math.pow(results.get(i).value() - results.get(i - 1).value(), 2);
      }
      assertThat(residuals / changes).as(name).isLessThan(name.startsWith("pump/") ? 0.6 : 0.35);
    });
  }

  @ParameterizedTest
  @ValueSource(longs = {1, 7, 42})
  void onlyTheFaultAlarms(long seed) {
    List<Result> alarms = results(seed).stream().filter(Result::alarm).toList();
    assertThat(alarms).extracting(Result::channel).containsOnly(SimulatedSensors.FAULTY);
    assertThat(alarms.get(0).n()).isEqualTo(SimulatedSensors.FAULT_START + 1);
  }

  @ParameterizedTest
  @ValueSource(longs = {1, 7, 42})
  void onlyThePumpAsAWholeShowsItsLeak(long seed) {
    List<Alarm> alarms = run(seed).of(Alarm.class).stream().filter(Alarm::ofGroup).toList();
    assertThat(alarms).extracting(Alarm::state).containsExactly(Change.OPEN, Change.CLOSED);
    assertThat(alarms.get(0).n() - SimulatedSensors.LEAK_START).isBetween(1L, 20L);
    assertThat(alarms).allMatch(alarm -> Replay.culprit(alarm).equals(SimulatedSensors.CULPRIT));
  }

  @Test
  void aSeedAlwaysGivesTheSameReadings() {
    assertThat(results(3)).isEqualTo(results(3)).isNotEqualTo(results(4));
  }

  private static List<Result> results(long seed) {
    return run(seed).of(Result.class);
  }

  private static Replay run(long seed) {
    SimulatedSensors sensors = new SimulatedSensors(seed);
    List<Sample> samples = new ArrayList<>();
    for (long time = 0; time < 5000; time++) {
      samples.addAll(sensors.next(time, (seed + time) * 3_600_000));
    }
    return new Replay(samples, SimulatedSensors.GROUPS);
  }
}
