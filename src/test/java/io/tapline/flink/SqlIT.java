package io.tapline.flink;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.tapline.channel.Alarm;
import io.tapline.channel.Channel;
import io.tapline.channel.Forecast;
import io.tapline.channel.Model;
import io.tapline.channel.Result;
import io.tapline.channel.Sample;
import io.tapline.local.LocalFlink;
import io.tapline.testing.Feed;
import io.tapline.testing.JobFixture;
import io.tapline.testing.Readings;
import io.tapline.testing.Replay;
import io.tapline.testing.Savepoints;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.flink.core.execution.JobClient;
import org.apache.flink.core.execution.SavepointFormatType;
import org.apache.flink.table.api.TableEnvironment;
import org.apache.flink.table.api.TableResult;
import org.apache.flink.types.Row;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SqlIT extends JobFixture {
  private static final ObjectMapper JSON = new ObjectMapper();
  private static final String MODEL =
      "{rule: auto, taps: 8, mse-window: " + Savepoints.LONG_WINDOW + "}";

  /** What auto was when formats 1 and 2 were written. */
  private static final String WITHOUT_SEASONS = MODEL.replace("}", ", seasons: false}");

  private static final List<String> RECORDS = Readings.list(5, 3000);
  private static final int SAVED = 1500;
  private static final List<String> FIELDS =
      List.of("ts", "prediction", "residual", "mse", "alarm");

  @Test
  void givesReplaysNumbersAcrossARestore() throws Exception {
    String savepoint = runUntilSaved(input);

    resumeToEnd(input, savepoint, "rocksdb", MODEL);

    assertThat(numbers(kafka.read(output))).hasSize(RECORDS.size()).isEqualTo(numbers(replayed()));
  }

  @ParameterizedTest
  @CsvSource({"sql-v1, hashmap, false", "sql-v2, rocksdb, false", "sql-v3, hashmap, true"})
  void resumesFrom(String fixture, String backend, boolean seasons) throws Exception {
    kafka.create(fixture, 1);
    kafka.send(fixture, RECORDS.subList(0, SAVED));

    resumeToEnd(
        fixture, Savepoints.named(fixture).toString(), backend, seasons ? MODEL : WITHOUT_SEASONS);

    Savepoints.assertRecordedResults(fixture, kafka.read(output));
  }

  @Test
  @EnabledIfSystemProperty(
      named = Savepoints.NEW,
      matches = "sql-.+",
      disabledReason = "for a new format version only")
  void writeFixture() throws Exception {
    Savepoints.keepAsNew(runUntilSaved(System.getProperty(Savepoints.NEW)));
  }

  @Test
  void takesRegressorsAndTimestampsAndRejectsANull() throws Exception {
    TableEnvironment tables = tables(Map.of());
    tables.executeSql(
        """
        CREATE VIEW readings AS SELECT site, id, TO_TIMESTAMP_LTZ(t, 3) AS ts, ARRAY[a, 1] AS x, v AS `value`
        FROM (VALUES ('north', 7, 1000, 2, 4.0), ('north', 7, 2000, 1, CAST(NULL AS DOUBLE)), ('north', 7, 3000, 3, 6.0)) AS v(site, id, t, a, v)
        """);
    List<Row> rows = new ArrayList<>();
    tables
        .executeSql(
            """
            SELECT n, ts, prediction, reject FROM tapline(
              samples => TABLE readings PARTITION BY (site, id),
              model => '{channels: [{match: north/7, model: {rule: gd, eta: 0.125}}]}')
            """)
        .collect()
        .forEachRemaining(rows::add);

    assertThat(rows)
        .hasSize(3)
        .contains(Row.of(1L, 1000L, 0.0, null), Row.of(2L, 3000L, 7.0, null));
    assertThat(rows.get(1).getField("reject")).asString().startsWith("bad-value");
  }

  @Test
  void givesEveryFieldOfAResult() throws Exception {
    List<Sample> samples =
        IntStream.range(0, 200)
            .mapToObj(n -> Sample.of("a", n == 90 ? 0 : n, n == 150 ? 50 : Math.sin(n)))
            .toList();
    TableEnvironment tables = tables(Map.of());
    String values =
        samples.stream()
            .map(one -> String.format(Locale.ROOT, "('a', %d, %.17e)", one.time(), one.value()))
            .collect(Collectors.joining(", "));
    tables.executeSql(
        "CREATE VIEW readings AS SELECT * FROM (VALUES " + values + ") AS v(channel, ts, `value`)");
    TableResult table =
        tables.executeSql("SELECT * FROM tapline(samples => TABLE readings PARTITION BY channel)");
    List<Row> rows = new ArrayList<>();
    table.collect().forEachRemaining(rows::add);

    assertThat(table.getResolvedSchema().getColumnNames())
        .containsExactly(
            "channel",
            "n",
            "ts",
            "value",
            "prediction",
            "residual",
            "mse",
            "score",
            "alarm",
            "event",
            "reject",
            "lower",
            "upper",
            "severity",
            "forecast",
            "episode");
    Channel channel = new Channel(Model.DEFAULT);
    for (int i = 0; i < samples.size(); i++) {
      Result result = (Result) channel.process(samples.get(i));
      Double[] errors =
          i == 0
              ? new Double[5]
              : new Double[] {
                result.prediction(), result.residual(), result.mse(), result.lower(), result.upper()
              };
      assertThat(rows.get(i))
          .isEqualTo(
              Row.of(
                  "a",
                  i + 1L,
                  result.time(),
                  result.value(),
                  errors[0],
                  errors[1],
                  errors[2],
                  result.score(),
                  i == 150,
                  i == 90 ? "late" : null,
                  null,
                  errors[3],
                  errors[4],
                  result.severity(),
                  null,
                  channel.takeAlarms().isEmpty() ? null : rows.get(i).getField("episode")));
    }
  }

  @Test
  void givesForecastsOnScheduleAndOnRequest() throws Exception {
    String model = "{forecast: {horizon: 3h, every: 20}, input.time-zone: Europe/Berlin}";
    TableEnvironment tables = tables(Map.of());
    String values =
        IntStream.range(0, 30)
            .mapToObj(n -> "('a', %d, %d, %b)".formatted(n * Feed.HOUR, n % 5, n == 24))
            .collect(Collectors.joining(", "));
    tables.executeSql(
        "CREATE VIEW readings AS SELECT * FROM (VALUES %s) AS v(channel, ts, `value`, forecast)"
            .formatted(values));
    List<Row> rows = new ArrayList<>();
    tables
        .executeSql(
            "SELECT n, forecast FROM tapline(samples => TABLE readings PARTITION BY channel, model => '%s') WHERE forecast IS NOT NULL"
                .formatted(model))
        .collect()
        .forEachRemaining(rows::add);

    Channel channel = new Channel(Feed.model(model));
    Feed.run(channel, Feed.samples(25, n -> Sample.of("a", n * Feed.HOUR, n % 5)));
    Forecast wanted = channel.forecast("a").orElseThrow();
    assertThat(rows).map(row -> row.getField("n")).containsExactly(20L, 25L);
    Row found = rows.get(1).getFieldAs("forecast");
    assertThat(found.getField("step")).isEqualTo(wanted.step());
    assertThat(wanted.values()).containsExactly(found.<Double[]>getFieldAs("forecast"));
    assertThat(wanted.lower()).containsExactly(found.<Double[]>getFieldAs("lower"));
    assertThat(wanted.upper()).containsExactly(found.<Double[]>getFieldAs("upper"));
  }

  @Test
  void givesEpisodesAndRefusesToWatchSilence() {
    List<Sample> samples = Feed.samples(400, n -> Sample.of("a", n, n == 350 ? 99 : n * n % 7));
    TableEnvironment tables = tables(Map.of());
    tables.createTemporaryView(
        "readings",
        tables
            .fromValues(samples.stream().map(one -> Row.of("a", one.time(), one.value())).toList())
            .as("channel", "ts", "value"));
    String query =
        "SELECT n, episode FROM tapline(samples => TABLE readings PARTITION BY channel, model => '%s') WHERE episode IS NOT NULL";

    assertThat(tables.executeSql(query.formatted("")).collect())
        .toIterable()
        .hasSize(2)
        .containsExactlyElementsOf(
            new Replay(samples).of(Alarm.class).stream().map(SqlIT::asRow).toList());
    assertThatThrownBy(
            () -> tables.executeSql(query.formatted("silent-after: 1m")).collect().next())
        .hasStackTraceContaining("silent-after does not work in SQL");
  }

  private static Row asRow(Alarm alarm) {
    String state = alarm.state().label();
    return Row.of(
        alarm.n(),
        Row.of(alarm.id(), state, alarm.reason().label(), alarm.severity(), alarm.accepted()));
  }

  private String runUntilSaved(String topic) throws Exception {
    kafka.create(topic, 1);
    kafka.send(topic, RECORDS.subList(0, SAVED));
    JobClient job = insert(topic, MODEL, Map.of());
    kafka.awaitResults(output, SAVED);
    return job.stopWithSavepoint(false, folder.toUri().toString(), SavepointFormatType.CANONICAL)
        .get();
  }

  private void resumeToEnd(String topic, String savepoint, String backend, String model)
      throws Exception {
    kafka.create(output, 1);
    int written = (int) kafka.size(output);
    kafka.send(topic, RECORDS.subList(SAVED, RECORDS.size()));
    JobClient job =
        insert(
            topic,
            model,
            Map.of("execution.state-recovery.path", savepoint, "state.backend.type", backend));
    kafka.awaitResults(output, written + RECORDS.size() - SAVED);
    job.cancel().get();
  }

  private List<String> replayed() throws IOException {
    Path file = Files.write(folder.resolve("samples.jsonl"), RECORDS);
    return tapline("replay", file.toString(), "model=" + MODEL).exits(0).out().lines().toList();
  }

  private JobClient insert(String topic, String model, Map<String, String> options) {
    TableEnvironment tables = tables(options);
    String connector =
        "WITH ('connector' = 'kafka', 'properties.bootstrap.servers' = '"
            + kafka.servers()
            + "', 'format' = 'json', ";
    tables.executeSql(
        "CREATE TABLE readings (channel STRING, ts BIGINT, `value` DOUBLE) "
            + connector
            + "'scan.startup.mode' = 'earliest-offset', 'topic' = '"
            + topic
            + "')");
    tables.executeSql(
        "CREATE TABLE residuals (channel STRING, n BIGINT, ts BIGINT, `value` DOUBLE, prediction DOUBLE, residual DOUBLE, mse DOUBLE, alarm BOOLEAN) "
            + connector
            + "'topic' = '"
            + output
            + "')");
    return tables
        .executeSql(
            "INSERT INTO residuals SELECT channel, n, ts, `value`, prediction, residual, mse, alarm FROM tapline(samples => TABLE readings PARTITION BY channel, model => '"
                + model
                + "')")
        .getJobClient()
        .orElseThrow();
  }

  private static TableEnvironment tables(Map<String, String> more) {
    var options = LocalFlink.options(more);
    options.setString("parallelism.default", "2");
    options.setString("table.exec.state.ttl", "1ms");
    TableEnvironment tables = TableEnvironment.create(options);
    tables.executeSql("CREATE FUNCTION tapline AS 'io.tapline.flink.TaplineFunction'");
    return tables;
  }

  private static Map<String, List<JsonNode>> numbers(List<String> results) throws IOException {
    Map<String, List<JsonNode>> numbers = new HashMap<>();
    for (String result : results) {
      JsonNode json = JSON.readTree(result);
      numbers.put(
          json.get("channel") + "#" + json.get("n"), FIELDS.stream().map(json::get).toList());
    }
    return numbers;
  }
}
