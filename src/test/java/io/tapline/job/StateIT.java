package io.tapline.job;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.tapline.local.LocalJob;
import io.tapline.testing.Child;
import io.tapline.testing.JobFixture;
import io.tapline.testing.Readings;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What becomes of the models when the job stops, changes or runs for long. */
class StateIT extends JobFixture {
  private static final ObjectMapper JSON = new ObjectMapper();

  @Test
  void movesBetweenBackendsAndParallelisms() throws IOException {
    String model = "model={rule: nlms, taps: 8, mse-window: 130}";
    int perStage = 40 * 60;
    List<String> records = Readings.list(40, 3 * perStage);
    List<String> stages = List.of("hashmap", "rocksdb", "hashmap");
    for (int stage = 0; stage < stages.size(); stage++) {
      kafka.send(input, records.subList(perStage * stage, perStage * (stage + 1)));
      runToEnd(
          model,
          "flink.state.backend.type=" + stages.get(stage),
          "job.parallelism=" + (2 - stage % 2));
    }
    kafka.results(output).assertSameAs(replay(records, model));
  }

  @ParameterizedTest
  @ValueSource(strings = {"hashmap", "rocksdb"})
  void inspectsACheckpointForWeightsThatWarmStartAnotherChannel(String backend) throws IOException {
    String model = "model={rule: gd, eta: 0.05, taps: 3}";
    kafka.send(input, Readings.list(1, 500));
    try (LocalJob job = start(model, "flink.state.backend.type=" + backend)) {
      kafka.awaitResults(output, 500);
      job.check();
    }

    JsonNode channel = JSON.readTree(tapline("inspect").exits(0).out());

    JsonNode last = JSON.readTree(kafka.read(output).get(499));
    assertThat(channel.get("rule").asText()).isEqualTo("gd");
    assertThat(List.of("channel", "n", "mse"))
        .allSatisfy(field -> assertThat(channel.get(field)).isEqualTo(last.get(field)));
    Path file = Files.writeString(folder.resolve("one.jsonl"), "{\"x\":[0,1,0],\"value\":0}");
    String warm =
        tapline("replay", file.toString(), model, "model.weights=" + channel.get("weights"))
            .exits(0)
            .out();
    assertThat(JSON.readTree(warm).get("prediction").asDouble())
        .isEqualTo(channel.get("weights").get(1).asDouble())
        .isNotZero();
  }

  @ParameterizedTest
  @ValueSource(strings = {"hashmap", "rocksdb"})
  void inspectsARunningJobAndShowsWhatWasSet(String backend) throws IOException {
    List<String> records = new ArrayList<>(Readings.list(50, 1000));
    records.add(
        "{\"channel\":\"p7\",\"control\":\"set\",\"model\":{\"forecast\":{\"horizon\":2}}}");
    IntStream.range(0, 40).forEach(n -> records.add(Readings.json("p7", Readings.START + n, n)));
    kafka.send(input, records);
    try (LocalJob job =
        start("job.checkpoint-interval=100ms", "flink.state.backend.type=" + backend)) {
      kafka.awaitResults(output, 1040);

      assertThat(tapline("inspect", "--channel", "p?").exits(0).out().lines())
          .singleElement()
          .asString()
          .contains("\"n\":40,", "\"intercept\":", "\"set\":{\"forecast.horizon\":2}");
      job.check();
    }
    assertThat(kafka.read(name + "-forecasts")).isNotEmpty();
  }

  @Test
  void retiresASilentChannel() throws Exception {
    kafka.create(input, 1);
    kafka.send(input, List.of(Readings.json("quiet", 1, 1), Readings.json("busy", 1, 1)));
    try (LocalJob job = start("job.retire-after=2s")) {
      kafka.awaitResults(output, 2);
      Child.until(
          "retirement",
          () -> {
            kafka.send(input, List.of(Readings.json("busy", 3, 1)));
            return job.metrics().channels() == 1;
          });
      job.stop();
    }
    assertThat(tapline("inspect").exits(0).out()).contains("busy").doesNotContain("quiet");
    kafka.send(input, List.of(Readings.json("quiet", 2, 1)));
    runToEnd();
    assertThat(kafka.read(output))
        .filteredOn(result -> result.contains("reset") && result.contains("quiet"))
        .singleElement()
        .asString()
        .contains("quiet", "\"n\":2");
  }
}
