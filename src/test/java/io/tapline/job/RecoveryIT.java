package io.tapline.job;

import static org.assertj.core.api.Assertions.assertThat;

import io.tapline.kafka.Topics;
import io.tapline.testing.BrokerFiles;
import io.tapline.testing.BrokerProcess;
import io.tapline.testing.Child;
import io.tapline.testing.Kafka;
import io.tapline.testing.Pumps;
import io.tapline.testing.Readings;
import io.tapline.testing.Results;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.flink.util.FileUtils;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** {@code tapline run} and its broker as processes, killed at the worst moments. */
@Tag("slow")
class RecoveryIT {
  private static final List<String> RECORDS = Readings.list(10, 6000);

  @TempDir Path folder;
  private BrokerProcess broker;
  private Kafka kafka;
  private final List<String> settings = new ArrayList<>();
  private final List<Child> runs = new ArrayList<>();

  @BeforeEach
  void startBroker() throws IOException {
    broker = new BrokerProcess(folder);
    kafka = broker.kafka();
    kafka.create("samples", 4);
  }

  @AfterEach
  void stopAll() throws IOException {
    runs.forEach(Child::close);
    broker.close();
  }

  @Test
  void resumesAfterAKillAnOutageAndASignalButNotWithoutItsState() throws IOException {
    sendThird(0);
    Child first = run(2);
    kafka.awaitResults("residuals", 2000);
    run(2).exits(1).prints("another run is using");
    first.kill();

    sendThird(1);
    Child second = run(3);
    kafka.awaitResults("residuals", 4000);
    broker.kill();
    broker.start();
    sendThird(2);
    kafka.awaitResults("residuals", 6000);
    assertThat(second.terminate().exits(0).err())
        .contains("savepoint")
        .doesNotContain("recovered", "missing");
    run(1, "--until-end").exits(0);
    assertSameAsReplay("residuals");

    FileUtils.deleteDirectory(folder.resolve("tapline-state").toFile());
    run(1).exits(1).prints("--fresh");
    run(1, "--until-end", "--fresh", "--set=kafka.output=again").exits(0);
    assertSameAsReplay("again");
  }

  @Test
  void regainsResultsThatTimedOutBetweenCheckpointAndCommit() {
    crashBeforeCommit();
    broker.awaitTransactionTimeout();
    // Killed again as it commits the copies, and at another parallelism.
    broker.gate().shut();
    Child recovering = run(3);
    broker.gate().awaitCommit();
    recovering.kill();
    broker.gate().open();
    sendThird(2);

    run(1, "--until-end").exits(0).prints("recovered");

    assertSameAsReplay("residuals");
  }

  @Test
  void regainsForecastsAndAlarmsToTheirOwnTopics() throws IOException {
    settings.add("--set=model={sensitivity: 5, forecast: {horizon: 5, every: 7}}");
    crashBeforeCommit();
    broker.awaitTransactionTimeout();
    sendThird(2);

    run(3, "--until-end").exits(0).prints("recovered");

    Path forecasts = folder.resolve("forecasts.jsonl");
    Path samples = Files.write(folder.resolve("samples.jsonl"), RECORDS);
    Child replay =
        Child.tapline(
            folder,
            "replay",
            samples.toString(),
            settings.get(0),
            "--forecasts=" + forecasts,
            "--alarms=alarms.jsonl");
    assertThat(kafka.read("residuals"))
        .containsExactlyInAnyOrderElementsOf(replay.exits(0).out().lines().toList());
    assertThat(kafka.read("tapline-alarms"))
        .hasSizeGreaterThan(10)
        .containsExactlyInAnyOrderElementsOf(Files.readAllLines(folder.resolve("alarms.jsonl")));
    assertThat(kafka.read("tapline-forecasts"))
        .hasSizeGreaterThan(800)
        .containsExactlyInAnyOrderElementsOf(Files.readAllLines(forecasts));
  }

  @Test
  void groupsJoinsAndAlarmsSurviveKillsAndRescales() throws IOException {
    Pumps.SETTINGS.forEach(setting -> settings.add("--set=" + setting));
    List<String> records = Pumps.records(3, 1500);
    int third = records.size() / 3;
    kafka.send("samples", records.subList(0, third));
    Child first = run(2);
    Child.until("results", () -> kafka.progress("tapline", "samples") >= third);
    broker.gate().shut();
    kafka.send("samples", records.subList(third, 2 * third));
    broker.gate().awaitCommit();
    first.kill();
    broker.gate().open();
    broker.awaitTransactionTimeout();

    Child second = run(3);
    Child.until("more results", () -> kafka.progress("tapline", "samples") >= 2L * third);
    second.kill();
    kafka.send("samples", records.subList(2 * third, records.size()));
    run(1, "--until-end").exits(0);

    Pumps.assertSameAsReplay(
        folder, records, kafka.read("residuals"), kafka.read("tapline-alarms"));
  }

  @Test
  void aBrokerThatIsDownMakesNoChannelSilent() {
    settings.add("--set=model.silent-after=8s");
    sendThird(0);
    run(1);
    kafka.awaitResults("residuals", 2000);
    broker.kill();
    long back = System.currentTimeMillis() + 12_000;
    Child.until("the outage's end", () -> System.currentTimeMillis() > back);
    broker.start();
    sendThird(1);

    // They all stop for good after these.
    Child.until("silence", () -> silences().size() >= 10);
    assertThat(silences())
        .hasSize(10)
        .allMatch(alarm -> alarm.contains("@400\",\"state\":\"open\""));
  }

  @Test
  void regainsResultsThatTimedOutWhileItKeptRunning() {
    Child run = runUntilACommitIsBlocked();
    broker.awaitTransactionTimeout();
    broker.gate().open();
    sendThird(2);

    kafka.awaitResults("residuals", 6000);
    run.terminate().exits(0).prints("recovered");
    assertSameAsReplay("residuals");
  }

  @Test
  void stopsAtAHoleThatItCannotFill() {
    crashBeforeCommit();
    broker.awaitTransactionTimeout();
    kafka.expire("residuals");
    run(2, "--until-end").exits(1).prints("deleted from residuals").prints("job.accept-loss");

    Topics.await(kafka.admin().deleteTopics(List.of("tapline-commits")).all());
    run(2, "--until-end").exits(1).prints("tapline-commits was deleted");
    assertThat(kafka.read("residuals")).isEmpty();

    sendThird(2);
    run(2, "--until-end", "--set=job.accept-loss=true").exits(0).prints("results may be missing");
    assertThat(kafka.read("residuals")).hasSizeGreaterThanOrEqualTo(2000);
  }

  @Test
  void stopsAtASignalWhileTheBrokerIsAwayAndLosesNothing() {
    Child run = runUntilACommitIsBlocked();
    broker.kill();

    run.terminate().exits(1).prints("does not answer").prints("Nothing is lost");

    broker.gate().open();
    broker.start();
    sendThird(2);
    run(2, "--until-end").exits(0);
    assertSameAsReplay("residuals");
  }

  @Test
  void stopsAtInputThatWasCutShortAndHasGrownAgain() throws IOException {
    kafka.create("cut", 1);
    String input = "--set=kafka.input=cut";
    kafka.send("cut", RECORDS.subList(0, 10));
    kafka.send("cut", RECORDS.subList(10, 11));
    run(1, "--until-end", input).exits(0);
    broker.stop();
    BrokerFiles.loseTail(folder.resolve("broker"), "cut-0", 1);
    broker.start();
    kafka.send("cut", RECORDS.subList(11, 30));

    run(1, "--until-end", input).exits(1).prints("cut-0 no longer has").prints("from offset 10");
    run(1, "--until-end", input, "--set=job.accept-loss=true").exits(0);

    kafka.results("residuals").assertSameAs(Results.ofReplay(folder, RECORDS.stream().limit(30)));
  }

  private List<String> silences() {
    return kafka.read("tapline-alarms").stream().filter(alarm -> alarm.contains("silent")).toList();
  }

  private void crashBeforeCommit() {
    runUntilACommitIsBlocked().kill();
    broker.gate().open();
  }

  private Child runUntilACommitIsBlocked() {
    sendThird(0);
    Child run = run(2);
    kafka.awaitResults("residuals", 2000);
    broker.gate().shut();
    sendThird(1);
    broker.gate().awaitCommit();
    return run;
  }

  private void sendThird(int third) {
    kafka.send("samples", RECORDS.subList(2000 * third, 2000 * (third + 1)));
  }

  private Child run(int parallelism, String... more) {
    List<String> arguments =
        new ArrayList<>(
            List.of(
                "run",
                "--set=kafka.servers=" + kafka.servers(),
                "--set=kafka.properties.transaction.timeout.ms=5000",
                "--set=job.checkpoint-interval=300ms",
                "--set=job.parallelism=" + parallelism));
    arguments.addAll(settings);
    arguments.addAll(List.of(more));
    runs.add(
        Child.tapline(folder, Map.of("TAPLINE_JAVA_OPTS", "-XX:TieredStopAtLevel=1"), arguments));
    return runs.getLast();
  }

  private void assertSameAsReplay(String topic) {
    kafka.results(topic).assertSameAs(Results.ofReplay(folder, RECORDS.stream()));
  }
}
