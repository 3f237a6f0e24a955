package io.tapline.lab;

import static org.assertj.core.api.Assertions.assertThat;

import io.tapline.channel.Model;
import io.tapline.channel.Result;
import io.tapline.order.InMemoryChannels;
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
    assertThat(channels).hasSize(6);
    channels.forEach(
        (name, results) -> {
          double residuals = 0;
          double changes = 0;
          for (int i = 1; i < results.size(); i++) {
            residuals += Math.pow(results.get(i).residual(), 2);
            changes += Math.pow(results.get(i).value() - results.get(i - 1).value(), 2);
          }
          assertThat(residuals / changes).as(name).isLessThan(0.35);
        });
  }

  @ParameterizedTest
  @ValueSource(longs = {1, 7, 42})
  void onlyTheFaultAlarms(long seed) {
    List<Result> alarms = results(seed).stream().filter(Result::alarm).toList();
    assertThat(alarms).extracting(Result::channel).containsOnly(SimulatedSensors.FAULTY);
    assertThat(alarms.get(0).n()).isEqualTo(SimulatedSensors.FAULT_START + 1);
  }

  @Test
  void aSeedAlwaysGivesTheSameReadings() {
    assertThat(results(3)).isEqualTo(results(3)).isNotEqualTo(results(4));
  }

  private static List<Result> results(long seed) {
    List<Result> results = new ArrayList<>();
    InMemoryChannels channels =
        new InMemoryChannels(
            name -> Model.DEFAULT, 0, out -> results.add((Result) out), (name, text) -> {});
    SimulatedSensors sensors = new SimulatedSensors(seed);
    for (long time = 0; time < 5000; time++) {
      sensors.next(time, (seed + time) * 3_600_000).forEach(channels);
    }
    return results;
  }
}
