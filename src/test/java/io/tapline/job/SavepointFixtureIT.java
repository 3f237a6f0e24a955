package io.tapline.job;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.tapline.kafka.Topics;
import io.tapline.local.LocalJob;
import io.tapline.testing.Child;
import io.tapline.testing.Feed;
import io.tapline.testing.JobFixture;
import io.tapline.testing.Pumps;
import io.tapline.testing.Readings;
import io.tapline.testing.Savepoints;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * A committed savepoint must open for ever, so neither it nor the samples below may change. It has
 * every rule with every kind of sample, and samples that wait for their turn.
 */
class SavepointFixtureIT extends JobFixture {
  private static final String INPUT = "kafka.input=fixture";

  /** What the self-tuning rules did before it was a setting. */
  private static final String OWN_PAST = ", own-past: true";

  private static final List<String> MODELS =
      List.of(
          "rule: auto" + OWN_PAST,
          "rule: gd" + OWN_PAST,
          "rule: egu" + OWN_PAST,
          "rule: eg" + OWN_PAST,
          "rule: two-step" + OWN_PAST,
          "rule: two-step-eg" + OWN_PAST,
          "rule: gd, eta: 0.01, decay: 500",
          "rule: egu, eta: 0.01",
          "rule: eg, eta: 0.01, u: 4",
          "rule: two-step, eta: 0.01",
          "rule: two-step-eg, eta: 0.01, u: 4",
          "rule: nlms",
          "rule: rls");
  private static final int CHANNELS = 3 * MODELS.size();
  private static final int LEARNED = 300 * CHANNELS;
  private static final int SAVED = 302 * CHANNELS;
  private static final List<String> RECORDS = records(400);

  /** From format 3 on: hourly samples with forecasts, whose x is missing around the savepoint. */
  private static final List<String> HOURLY =
      IntStream.range(0, 500)
          .mapToObj(n ->
              "{\"channel\":\"hourly\",\"ts\":%d,%s\"value\":%d}"
                  .formatted(
                      Readings.START + n * Feed.HOUR,
                      n >= 200 && n < 450 ? "" : "\"x\":[" + n % 5 + "],",
                      n % 24 * 10 + n % 5 + n * n % 7))
          .toList();

  private static final int HOURLY_SAVED = 400;

  /** Likewise: a group and a join, saved in an episode and with one step's samples waiting. */
  private static final List<String> PUMP = Pumps.records(1, 1200);

  private static final int PUMP_LEARNED = 4 * (Pumps.LEAK + 50);
  private static final int PUMP_SAVED = PUMP_LEARNED + 4;

  /** Three go to their channels, four to the group, and three to the join. */
  private static final int PUMP_HELD = 10;

  private static final String GROUPS = "groups=[{match: 'p{pump}/*'}]";
  private static final String JOIN = "{match: p0/flow, x: [p0/rpm, p0/valve]}, ";

  @ParameterizedTest
  @CsvSource({
    "v1, 100, hashmap",
    "v1, 100, rocksdb",
    "v1-long-window, 170, hashmap",
    "v1-long-window, 170, rocksdb",
    "v2, 170, hashmap",
    "v2, 170, rocksdb"
  })
  void resumesFrom(String fixture, int window, String backend) throws IOException {
    sendUpTo(RECORDS.size());

    runToEnd(
        INPUT,
        channels(window),
        "flink.state.backend.type=" + backend,
        "flink.execution.state-recovery.path=" + Savepoints.named(fixture));

    Savepoints.assertRecordedResults(fixture, kafka.read(output));
  }

  @Test
  void aChannelWithAReferenceGoesOnWithoutItsOwnPast() throws IOException {
    sendUpTo(RECORDS.size());

    runToEnd(
        INPUT,
        channels(170).replace(OWN_PAST, ""),
        "flink.execution.state-recovery.path=" + Savepoints.named("v2"));

    List<JsonNode> results = new ArrayList<>();
    for (String line : kafka.read(output)) {
      results.add(new ObjectMapper().readTree(line));
    }
    assertThat(results).allMatch(result -> !result.has("event") && result.get("lower").isNumber());
    // What the reference leaves is a sawtooth with a variance of 0.08; all of it has twice that.
    assertThat(results)
        .filteredOn(result -> result.get("channel").asText().equals("m0-1"))
        .noneMatch(result -> result.get("alarm").asBoolean())
        .map(result -> Math.abs(result.get("residual").asDouble()))
        .hasSize(100)
        .allMatch(size -> size < 0.65);
  }

  /** From format 3 on, state knows its topics, so here it moves to another Kafka cluster. */
  @ParameterizedTest
  @CsvSource({"v3, hashmap", "v3, rocksdb"})
  void resumesElsewhereFrom(String fixture, String backend) throws IOException {
    kafka.create(input, 1);
    kafka.send(input, RECORDS.subList(SAVED, RECORDS.size()));
    kafka.send(input, HOURLY.subList(HOURLY_SAVED, HOURLY.size()));
    kafka.send(input, PUMP.subList(PUMP_SAVED, PUMP.size()));

    runToEnd(
        GROUPS,
        channels(Savepoints.LONG_WINDOW),
        "job.accept-loss=true",
        "flink.state.backend.type=" + backend,
        "flink.execution.state-recovery.path=" + Savepoints.named(fixture));

    Savepoints.assertRecordedResults(fixture, kafka.read(output));
    Savepoints.assertRecordedResults(fixture + "-forecasts", kafka.read(name + "-forecasts"));
    Savepoints.assertRecordedResults(fixture + "-alarms", kafka.read(name + "-alarms"));
  }

  @Test
  void refusesToResumeFromOneASecondTime() throws IOException {
    sendUpTo(RECORDS.size());
    String fixture = "flink.execution.state-recovery.path=" + Savepoints.named("v2");
    runToEnd(INPUT, channels(170), fixture);
    String[] again = {INPUT, channels(170), fixture, "job.state-dir=" + folder};

    // Either witness is enough: the group's offsets, and the commit log.
    kafka.delete(name + "-commits");
    assertRefusal(again).contains("consumer group", "job.accept-repeats");
    Topics.await(kafka.admin().deleteConsumerGroups(List.of(name)).all());
    runToEnd(INPUT, channels(170), fixture, "job.state-dir=" + folder.resolve("third"));
    Topics.await(kafka.admin().deleteConsumerGroups(List.of(name)).all());
    assertRefusal(again).contains(name + "-commits", "job.accept-repeats");
  }

  @Test
  @EnabledIfSystemProperty(
      named = Savepoints.NEW,
      matches = "v.+",
      disabledReason = "for a new format version only")
  void writeFixture() throws IOException {
    String channels = channels(Savepoints.LONG_WINDOW);
    sendUpTo(LEARNED);
    kafka.create("hourly", 1);
    kafka.send("hourly", HOURLY.subList(0, HOURLY_SAVED));
    kafka.send("hourly", PUMP.subList(0, PUMP_LEARNED));
    String topics = "kafka.input=[fixture, hourly]";
    runToEnd(topics, channels, GROUPS);
    sendUpTo(SAVED);
    kafka.send("hourly", PUMP.subList(PUMP_LEARNED, PUMP_SAVED));
    try (LocalJob job = start(topics, channels, GROUPS, "input.reorder=1h", "job.parallelism=2")) {
      Child.until("held samples", () -> job.metrics().held() == SAVED - LEARNED + PUMP_HELD);
      Savepoints.keepAsNew(job.stop().toString());
    }
  }

  private static void sendUpTo(int end) {
    kafka.create("fixture", 1);
    kafka.send("fixture", RECORDS.subList((int) kafka.size("fixture"), end));
  }

  private static String channels(int window) {
    return MODELS.stream()
        .map(model ->
            "{match: 'm%d-*', model: {%s, mse-window: %d}}"
                .formatted(MODELS.indexOf(model), model, window))
        .collect(
            joining(
                ", ",
                "channels=[{match: hourly, model: {forecast: {horizon: 6h, every: 12h}}}, " + JOIN,
                "]"));
  }

  private static List<String> records(int steps) {
    Random random = new Random(1);
    List<String> records = new ArrayList<>();
    for (int step = 0; step < steps; step++) {
      for (int channel = 0; channel < CHANNELS; channel++) {
        double x = random.nextInt(2000) / 1000.0 - 1;
        String inputs =
            List.of("", "\"x\":" + x + ",", "\"x\":[" + x + "," + step % 2 + "],").get(channel % 3);
        records.add(
            "{\"channel\":\"m%d-%d\",\"ts\":%d,%s\"value\":%s}"
                .formatted(
                    channel / 3,
                    channel % 3,
                    Readings.START + step,
                    inputs,
                    0.5 * x + step % 7 / 7.0));
      }
    }
    return records;
  }
}
