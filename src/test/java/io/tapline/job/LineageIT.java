package io.tapline.job;

import static org.assertj.core.api.Assertions.assertThat;

import io.tapline.kafka.Topics;
import io.tapline.local.LocalJob;
import io.tapline.testing.Child;
import io.tapline.testing.JobFixture;
import io.tapline.testing.Readings;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.flink.util.FileUtils;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Jobs that share a name, and starts from state that is missing or not the newest. */
@Tag("slow")
class LineageIT extends JobFixture {
  private static final List<String> RECORDS = Readings.list(10, 3000);
  private static final List<String> OTHERS = Readings.list(7, 700);

  @Test
  void aSecondJobOfTheSameNameIsRefusedOrDoesNoHarm() throws IOException {
    sendThird(0);
    try (LocalJob first = start("job.parallelism=2", "kafka.servers=" + gate.address())) {
      kafka.awaitResults(output, 1000);
      gate.shut();
      sendThird(1);
      gate.awaitCommit();
    } finally {
      gate.open();
    }
    kafka.send(input + "-b", OTHERS);
    String[] namesake = {
      "kafka.input=" + input + "-b", "kafka.output=" + output + "-b", "job.state-dir=" + folder
    };

    assertRefusal(namesake).contains("choose another job.name", "--fresh");
    try (LocalJob second = startFresh(namesake)) {
      kafka.awaitResults(output + "-b", OTHERS.size());
      sendThird(2);
      runToEnd();
      stopAtEnd(second);
    }

    kafka.results(output).assertSameAs(replay(RECORDS));
    kafka.results(output + "-b").assertSameAs(replay(OTHERS));
  }

  @Test
  void anOlderSavepointIsRefusedUnlessRepeatsAreAcceptedOrTheOutputIsNew() throws IOException {
    sendThird(0);
    runToEnd();
    Path backup = folder.resolve("backup");
    new Child(folder, Map.of(), List.of("cp", "-R", "state dir", "backup")).exits(0);
    new Child(folder, Map.of(), List.of("cp", "-R", "state dir", "spare")).exits(0);
    sendThird(1);
    runToEnd("job.parallelism=2");

    assertRefusal("job.state-dir=" + backup).contains("twice", "job.accept-repeats");
    assertThat(kafka.read(output)).hasSize(2000);

    runToEnd("job.state-dir=" + folder.resolve("spare"), "kafka.output=" + output + "-new");
    assertThat(kafka.read(output + "-new")).hasSize(1000).isSubsetOf(kafka.read(output));

    runToEnd("job.state-dir=" + backup, "job.accept-repeats=true");
    assertThat(kafka.read(output)).hasSize(3000);
    runToEnd("job.state-dir=" + backup);
    assertRefusal().as("the state that was given up").contains("twice");
  }

  @Test
  void stateFromBeforeAFreshStartOnTheSameTopicsIsRefused() throws IOException {
    sendThird(0);
    runToEnd();
    sendThird(1);
    try (LocalJob fresh = startFresh("job.state-dir=" + folder)) {
      stopAtEnd(fresh);
    }

    assertRefusal().contains("twice");
    assertThat(kafka.read(output)).hasSize(1000 + 2000);
  }

  @ParameterizedTest
  @ValueSource(strings = {"exactly-once", "at-least-once"})
  void lostStateIsNoticedAfterTheGroupHasExpired(String delivery) throws IOException {
    sendThird(0);
    runToEnd("job.delivery=" + delivery);
    FileUtils.deleteDirectory(folder.resolve("state dir").toFile());
    Topics.await(kafka.admin().deleteConsumerGroups(List.of(name)).all());

    assertRefusal("job.delivery=" + delivery).contains("no state to resume from");
    assertThat(kafka.read(output)).hasSize(1000);
  }

  @Test
  void aFreshStartOutlivesAKillBeforeItsFirstCheckpointButNotALossOfItsState() throws IOException {
    sendThird(0);
    runToEnd();
    String again = "kafka.output=" + output + "-again";
    startFresh(
            again, "job.checkpoint-interval=10m", "flink.execution.checkpointing.min-pause=10min")
        .close();

    runToEnd(again);

    kafka.results(output + "-again").assertSameAs(kafka.results(output));
    FileUtils.deleteDirectory(folder.resolve("state dir/" + name + "/savepoints").toFile());
    try (Stream<Path> files = Files.walk(folder)) {
      files.filter(file -> file.endsWith("_metadata")).forEach(file -> file.toFile().delete());
    }
    assertRefusal(again).contains("no state to resume from");
  }

  private void sendThird(int third) {
    kafka.send(input, RECORDS.subList(1000 * third, 1000 * (third + 1)));
  }
}
