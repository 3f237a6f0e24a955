package io.tapline.job;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.tapline.kafka.Topics;
import io.tapline.local.LocalJob;
import io.tapline.testing.Child;
import io.tapline.testing.JobFixture;
import io.tapline.testing.Kafka;
import io.tapline.testing.Readings;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.Test;

/** The job on a real broker and real Flink. */
class JobIT extends JobFixture {
  private static final ObjectMapper JSON = new ObjectMapper();

  @Test
  void givesWhatReplayGivesAtParallelismTwo() throws IOException {
    String channels =
        "channels=[{match: c1, model: {rule: eg, eta: 0.01, u: 4}}, {match: 'c2*', model: {rule: rls, taps: 4}}, {match: c3, model: {rule: gd, eta: 50}}]";
    List<String> records = new ArrayList<>(Readings.list(30, 30_000));
    records.add(10_000, "{\"channel\":\"c4\",\"control\":\"freeze\"}");
    records.add(15_000, "{\"channel\":\"c4\",\"control\":\"resume\"}");
    records.add(20_000, "{\"channel\":\"c5\",\"control\":\"reset\"}");
    records.add(21_000, Readings.json("c6", Readings.START + 365L * 86_400_000, 1));
    for (int i = 0; i < 50; i++) {
      String start = "\",\"ts\":" + (Readings.START + i) + ",";
      records.add(
          "{\"channel\":\"echo"
              + start
              + "\"x\":"
              + Math.sin(i)
              + ",\"value\":"
              + Math.sin(i - 1)
              + "}");
      records.add("{\"channel\":\"soft" + start + "\"x\":[" + i + ",2],\"value\":" + (3 * i) + "}");
      records.add("{\"channel\":\"block 🎛" + start + "\"rate\":8000,\"value\":[" + i + ",1,2]}");
    }
    kafka.create(input, 4);
    kafka.send(input, records);

    runToEnd("job.parallelism=2", channels);

    kafka.results(output).assertSameAs(replay(records, channels));
    assertThat(String.join("", kafka.read(output)))
        .contains("\"diverged\"", "\"reset\"", "\"late\"");
    assertThat(kafka.read(rejects)).isEmpty();
    assertThat(Topics.await(kafka.admin().listTopics().names()))
        .doesNotContain(name + "-forecasts");
  }

  @Test
  void writesForecastsToATopicThatNoInputPatternMatches() throws IOException {
    List<String> records = new ArrayList<>(Readings.list(2, 60));
    records.add("{\"channel\":\"c1\",\"control\":\"forecast\"}");
    records.add("{\"channel\":\"c0\",\"control\":\"forecast\"}");
    kafka.create(input, 2);
    kafka.send(input, records);
    String[] settings = {
      "kafka.input=",
      "kafka.input-pattern=" + name + "-.*",
      "channels=[{match: c1, model: {forecast: {horizon: 3, every: 12}}}]"
    };

    runToEnd(settings);
    runToEnd(settings);

    assertThat(kafka.read(name + "-forecasts"))
        .map(forecast -> forecast.substring(0, forecast.indexOf(",\"ts")))
        .containsExactly(
            "{\"channel\":\"c1\",\"n\":12",
            "{\"channel\":\"c1\",\"n\":24",
            "{\"channel\":\"c1\",\"n\":30");
    assertThat(kafka.read(output)).hasSize(60);
    assertThat(kafka.read(rejects)).singleElement().asString().contains("model.forecast.horizon");
  }

  @Test
  @SuppressWarnings("FutureReturnValueIgnored")
  void rejectsBadRecordsAndNeverReadsAbortedOnes() throws IOException {
    kafka.create(input, 1);
    byte[] junk = new byte[5000];
    new Random(1).nextBytes(junk);
    kafka.send(
        Stream.of(
                null,
                new byte[0],
                "{\"value\":".getBytes(UTF_8),
                junk,
                new byte[] {0, 0, 0, 0, 7, 2},
                "71.5".getBytes(UTF_8))
            .map(value -> new ProducerRecord<>(input, "p7".getBytes(UTF_8), value)));
    try (var producer = kafka.producer(Map.of("transactional.id", name))) {
      producer.initTransactions();
      producer.beginTransaction();
      producer.send(Kafka.keyed(input, Readings.json("aborted", Readings.START, 1)));
      producer.flush();
      producer.abortTransaction();
    }

    runToEnd();

    assertThat(kafka.read(output))
        .singleElement()
        .asString()
        .contains("\"channel\":\"p7\"", "\"value\":71.5");
    List<Long> offsets = new ArrayList<>();
    for (String reject : kafka.read(rejects)) {
      assertThat(JSON.readTree(reject).get("topic").asText()).isEqualTo(input);
      offsets.add(JSON.readTree(reject).get("offset").asLong());
    }
    assertThat(offsets).containsExactlyInAnyOrder(0L, 1L, 2L, 3L, 4L);
  }

  @Test
  void givesEveryResultOfAFewSamplesAmongIdlePartitionsAndSubtasks() throws IOException {
    kafka.create(input, 2);
    List<String> records = Readings.list(1, 5);
    try (LocalJob job = start("job.parallelism=3")) {
      Child.until("the start", job::isRunning);
      kafka.send(input, records);
      kafka.awaitResults(output, 5).assertSameAs(replay(records));
    }
  }

  @Test
  void showsResultsBeforeAnyCheckpointWhenAtLeastOnce() throws IOException {
    kafka.create(input, 1);
    List<String> records = Readings.list(3, 300);
    kafka.send(input, records);
    try (LocalJob job =
        start(
            "job.delivery=at-least-once",
            "job.checkpoint-interval=10m",
            "flink.execution.checkpointing.min-pause=10min")) {
      kafka.awaitResults(output, records.size()).assertSameAs(replay(records));
      assertThat(job.metrics().ofJob("numberOfCompletedCheckpoints")).isZero();
    }
  }

  @Test
  void splitsAResultThatTheBrokerWouldRefuse() throws IOException {
    kafka.create(input, 1);
    kafka.create(new NewTopic(output, 1, (short) 1).configs(Map.of("max.message.bytes", "4000")));
    List<Double> values = new Random(1).doubles(3000).boxed().toList();
    kafka.send(
        input,
        List.of(
            "{\"channel\":\"a\",\"ts\":%d,\"rate\":1000,\"value\":%s}"
                .formatted(Readings.START, values)));

    runToEnd();

    long count = 0;
    for (String text : kafka.read(output)) {
      JsonNode part = JSON.readTree(text);
      assertThat(part.get("n").asLong()).isEqualTo(count + 1);
      assertThat(part.get("ts").asLong()).isEqualTo(Readings.START + count);
      count += part.get("residual").size();
      assertThat(part.get("mse").isNumber()).isEqualTo(count == values.size());
    }
    assertThat(count).isEqualTo(values.size());
  }

  @Test
  void readsTheTopicsThatAPatternMatchesButNotItsOwn() throws IOException {
    List<String> first = Readings.list(2, 100);
    List<String> second =
        first.stream()
            .map(json -> json.replace("\"c0\"", "\"d0\"").replace("\"c1\"", "\"d1\""))
            .toList();
    kafka.send(name + "-a", first);
    kafka.send(name + "-b", second);

    runToEnd("kafka.input=", "kafka.input-pattern=" + name + "-.*");
    runToEnd("kafka.input=", "kafka.input-pattern=" + name + "-.*");

    kafka
        .results(output)
        .assertSameAs(replay(Stream.concat(first.stream(), second.stream()).toList()));
    assertThat(kafka.read(rejects)).isEmpty();
  }

  @Test
  void takesUpATopicWhereItLeftOffWhenItIsInputAgain() throws IOException {
    List<String> records = Readings.list(2, 100);
    kafka.create(name + "-other", 1);
    kafka.send(input, records.subList(0, 50));
    runToEnd();
    kafka.send(input, records.subList(50, 100));

    runToEnd("kafka.input=" + name + "-other");
    assertThat(kafka.read(output)).hasSize(50);
    runToEnd();

    kafka.results(output).assertSameAs(replay(records));
  }

  @Test
  void reportsInputThatWasDeletedUnread() throws IOException {
    kafka.create(input, 1);
    List<String> records = Readings.list(1, 30);
    kafka.send(input, records.subList(0, 10));
    runToEnd();
    kafka.send(input, records.subList(10, 20));
    kafka.expire(input);
    kafka.send(input, records.subList(20, 30));

    runToEnd();

    assertThat(kafka.read(rejects))
        .singleElement()
        .asString()
        .contains("input-lost", "offsets 10 to 19");
    assertThat(kafka.read(output)).hasSize(20);
  }
}
