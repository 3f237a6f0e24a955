package io.tapline.job;

import static org.assertj.core.api.Assertions.assertThat;

import io.tapline.local.LocalJob;
import io.tapline.testing.Child;
import io.tapline.testing.JobFixture;
import io.tapline.testing.Kafka;
import io.tapline.testing.Readings;
import io.tapline.testing.Results;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.IntSupplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Channels whose samples are scattered over partitions, or sent out of order. */
class OrderIT extends JobFixture {
  private final Random random = new Random(1);

  @Test
  void ordersABacklogAcrossAKill() {
    List<String> records = Readings.list(20, 600_000);
    scatter(records, () -> random.nextInt(4));

    // The last window of samples waits for an hour, so the checkpoint is sure to hold some.
    try (Child run = tapline("run", "job.parallelism=2", "input.reorder=1h")) {
      Child.until("a checkpoint of all input", () -> kafka.progress(name, input) == records.size());
      assertThat(kafka.read(output)).hasSizeLessThan(records.size());
    }
    tapline("run", "--until-end", "job.parallelism=2").exits(0);

    kafka.results(output).assertSameAs(replay(records));
  }

  /** Held whole, this backlog would not fit in the heap. */
  @Test
  @Tag("slow")
  void ordersASkewedBacklogWithAWrongClockInASmallHeap() {
    String rule = "model={rule: nlms, taps: 2}";
    int count = 4_000_000;
    kafka.create(input, 4);
    kafka.send(
        withWrongClock(count)
            .map(json ->
                Kafka.unkeyed(
                    input, random.nextInt(100) < 90 ? 0 : random.nextInt(100) < 90 ? 1 : 2, json)));

    tapline(
            Map.of("TAPLINE_JAVA_OPTS", "-Xmx350m"),
            "run",
            "--until-end",
            "job.parallelism=2",
            "job.checkpoint-interval=2s",
            rule)
        .exits(0);

    kafka.results(output).assertSameAs(Results.ofReplay(folder, withWrongClock(count), rule));
  }

  @Test
  void ordersLiveSamplesAndLearnsOneThatComesTooLate() throws IOException {
    kafka.create(input, 4);
    List<String> records = new ArrayList<>(Readings.list(3, 300));
    try (LocalJob job = start("job.parallelism=2")) {
      Child.until("the start", job::isRunning);
      List<String> shuffled = new ArrayList<>(records);
      Collections.shuffle(shuffled, random);
      // In one transaction, so that they appear together however slowly they are sent.
      try (var producer = kafka.producer(Map.of("transactional.id", name))) {
        producer.initTransactions();
        producer.beginTransaction();
        for (String json : shuffled) {
          var _ = producer.send(Kafka.unkeyed(input, random.nextInt(3), json));
        }
        producer.commitTransaction();
      }
      kafka.awaitResults(output, records.size());

      records.add(Readings.json("c0", Readings.START, 7));
      scatter(records.subList(300, 301), () -> 0);
      kafka.awaitResults(output, records.size()).assertSameAs(replay(records));
    }
    assertThat(kafka.read(output)).filteredOn(result -> result.contains("late")).hasSize(1);
  }

  @Test
  void ordersKeyedSamplesWhenAsked() throws IOException {
    List<String> records = Readings.list(3, 300);
    List<String> shuffled = new ArrayList<>(records);
    Collections.shuffle(shuffled, random);
    kafka.send(input, shuffled);

    runToEnd("input.reorder=500ms");

    kafka.results(output).assertSameAs(replay(records));
    replay(shuffled, "input.reorder=500ms").assertSameAs(replay(records));
  }

  /** One partition after another, so that neither offsets nor Kafka's times give the order away. */
  private void scatter(List<String> records, IntSupplier partition) {
    kafka.create(input, 4);
    kafka.send(
        records.stream()
            .map(json -> Kafka.unkeyed(input, partition.getAsInt(), json))
            .sorted(Comparator.comparing(record -> record.partition())));
  }

  /** One channel's clock is ten years ahead. */
  private static Stream<String> withWrongClock(int count) {
    return Readings.stream(20, count)
        .map(json -> json.replace("\"c7\",\"ts\":17", "\"c7\",\"ts\":20"));
  }
}
