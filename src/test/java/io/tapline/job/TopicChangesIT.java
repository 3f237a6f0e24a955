package io.tapline.job;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tapline.local.LocalJob;
import io.tapline.testing.Child;
import io.tapline.testing.JobFixture;
import io.tapline.testing.Kafka;
import io.tapline.testing.Readings;
import io.tapline.testing.Results;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Input topics that are made anew, given more partitions, or trimmed. */
@Tag("slow")
class TopicChangesIT extends JobFixture {
  private static final String ACCEPT = "job.accept-loss=true";

  @ParameterizedTest
  @ValueSource(ints = {10, 80})
  void stopsAtATopicMadeAnewWhateverItsLength(int newLength) throws IOException {
    List<String> records = Readings.list(1, 20 + newLength);
    kafka.create(input, 1);
    kafka.send(input, records.subList(0, 20));
    runToEnd();
    kafka.delete(input);
    kafka.create(input, 1);
    kafka.send(input, records.subList(20, records.size()));

    assertRefusal().contains(input + "-0", "made anew", "job.accept-loss");
    runToEnd(ACCEPT);
    runToEnd();

    kafka.results(output).assertSameAs(replay(records));
    assertThat(kafka.read(rejects)).singleElement().asString().contains("input-lost");
  }

  @Test
  void commitsNothingOfATopicThatIsMadeAnewUnderIt() throws IOException {
    List<String> records = Readings.list(1, 100);
    kafka.create(input, 1);
    kafka.send(input, records.subList(0, 20));
    try (LocalJob job = start()) {
      kafka.awaitResults(output, 20);
      kafka.delete(input);
      kafka.create(input, 1);
      kafka.send(input, records.subList(20, 100));

      assertThatThrownBy(() -> Child.until("the job's end", () -> checks(job)))
          .hasMessageContaining("made anew");
    }
    assertRefusal().as("as a supervisor restarts it").contains("made anew");
    assertThat(kafka.read(output)).hasSize(20);
    runToEnd(ACCEPT);
    kafka.results(output).assertSameAs(replay(records));
  }

  @Test
  void readsUnkeyedInputFromFewerPartitionsThanBeforeAndThenFromMore() throws IOException {
    List<String> records = Readings.list(3, 900);
    kafka.create(input, 4);
    scatter(records.subList(0, 300), 4);
    runToEnd("job.parallelism=2");
    kafka.delete(input);
    kafka.create(input, 2);
    scatter(records.subList(300, 600), 2);
    runToEnd("job.parallelism=2", ACCEPT);

    kafka.grow(input, 5);
    scatter(records.subList(600, 900), 5);
    runToEnd();

    kafka.results(output).assertSameAs(replay(records));
  }

  /** The backlog is longer than the window in which samples can be sorted. */
  @Test
  void isExactWhenPartitionsAreAddedWhileItIsDown() throws IOException {
    List<String> records = awkward(700_000);
    kafka.create(input, 2);
    kafka.send(input, records.subList(0, 8000));
    runToEnd();
    kafka.send(input, records.subList(8000, 600_000));
    kafka.grow(input, 5);
    kafka.send(input, records.subList(600_000, records.size()));

    try (LocalJob job = start("job.parallelism=2")) {
      kafka.awaitResults(output, 50_000);
    }
    runToEnd("job.parallelism=3");

    kafka.results(output).assertSameAs(replay(records));
  }

  @Test
  void isExactWhenPartitionsAreAddedWhileItIsBehind() throws IOException {
    List<String> records = awkward(120_000);
    String slow = "model={rule: rls, taps: 128}";
    kafka.create(input, 2);
    kafka.send(input, records.subList(0, 100_000));
    try (LocalJob job = start(slow, "job.parallelism=2")) {
      Child.until("the first samples", () -> job.metrics().samples() > 0);
      kafka.grow(input, 3);
      kafka.send(input, records.subList(100_000, records.size()));

      Results expected = replay(records, slow);
      kafka.awaitResults(output, expected.count()).assertSameAs(expected);
    }
  }

  @Test
  void isExactWhenPartitionsWereAddedBeforeItsFirstStart() throws IOException {
    List<String> records = awkward(60_000);
    kafka.create(input, 2);
    kafka.send(input, records.subList(0, 30_000));
    kafka.grow(input, 3);
    kafka.send(input, records.subList(30_000, records.size()));

    runToEnd("job.parallelism=2");

    kafka.results(output).assertSameAs(replay(records));
  }

  @Test
  void reorderJoinsHistoryInOneTopicToLiveSamplesInAnother() throws IOException {
    List<String> records = Readings.list(10, 20_000);
    kafka.send(input, records.subList(10_000, 20_000));
    kafka.send(input + "-history", records.subList(0, 10_000));

    runToEnd("kafka.input=[%s, %s-history]".formatted(input, input), "input.reorder=500ms");

    kafka.results(output).assertSameAs(replay(records));
  }

  @Test
  void aTrimmedTopicHasLostInputOnlyIfItWasInputAtTheTime() throws IOException {
    List<String> records = Readings.list(1, 30);
    String pattern = "kafka.input-pattern=" + input + ".*";
    kafka.send(input, records.subList(0, 10));
    runToEnd();
    sendAfterTrimming(input + "-old", records.subList(10, 20));
    runToEnd("kafka.input=", pattern);
    assertThat(kafka.read(rejects)).isEmpty();

    sendAfterTrimming(input + "-new", records.subList(20, 30));
    runToEnd("kafka.input=", pattern);

    assertThat(kafka.read(rejects)).singleElement().asString().contains("input-lost", "-new-0");
    kafka.results(output).assertSameAs(replay(records));
  }

  private void sendAfterTrimming(String topic, List<String> records) {
    kafka.create(topic, 1);
    kafka.send(topic, Readings.list(1, 5));
    kafka.expire(topic);
    kafka.send(topic, records);
  }

  private static boolean checks(LocalJob job) {
    job.check();
    return false;
  }

  private void scatter(List<String> records, int partitions) {
    Random random = new Random(partitions);
    kafka.send(
        records.stream().map(json -> Kafka.unkeyed(input, random.nextInt(partitions), json)));
  }

  /**
   * Samples that sorting by time would get wrong: late ones, wrong clocks, controls, rare channels.
   */
  private static List<String> awkward(int count) {
    List<String> records = new ArrayList<>(Readings.list(40, count));
    for (int i = 500; i < count; i += 997) {
      String channel = Readings.channelOf(records.get(i));
      records.set(
          i,
          switch (i % 3) {
            case 0 -> Readings.json(channel, Readings.START, 1);
            case 1 -> Readings.json(channel, 2 * Readings.START, 2);
            default -> "{\"channel\":\"%s\",\"control\":\"reset\"}".formatted(channel);
          });
    }
    for (int i = 0; i < 20; i++) {
      for (int place : List.of(count * 5 / 6, count * 6 / 7 + 100)) {
        records.set(place - 50 + i, Readings.json("rare" + i, Readings.START + place, place));
      }
    }
    return records;
  }
}
