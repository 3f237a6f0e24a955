package io.tapline.job;

import static org.assertj.core.api.Assertions.assertThat;

import io.tapline.local.StoredSnapshot;
import io.tapline.testing.BrokerProcess;
import io.tapline.testing.Child;
import io.tapline.testing.Readings;
import io.tapline.testing.Savepoints;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.flink.util.FileUtils;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * A checkpoint of a job that was killed as it committed: one of its two subtasks got through, and
 * the other did not. Such state means nothing without its broker, whose files are beside it.
 */
class SealedFixtureIT {
  private static final List<String> RECORDS = Readings.list(10, 1500);
  private static final int COMMITTED = 500;
  private static final int SEALED = 1000;

  @TempDir Path folder;

  @ParameterizedTest
  @ValueSource(strings = {"sealed-v2", "sealed-v3"})
  void regainsTheUncommittedResultsOf(String fixture) throws IOException {
    FileUtils.expandDirectory(brokerFiles(fixture), flinkPath(folder));
    try (BrokerProcess broker = new BrokerProcess(folder)) {
      broker.kafka().send("samples", RECORDS.subList(SEALED, RECORDS.size()));

      run(
              broker,
              "--until-end",
              "--set=job.parallelism=3",
              "--set=flink.execution.state-recovery.path=" + Savepoints.named(fixture))
          .exits(0)
          .prints("recovered");

      List<String> results = broker.kafka().read("residuals");
      assertThat(results).hasSameSizeAs(RECORDS);
      Savepoints.assertRecordedResults(fixture, results);
    }
  }

  @Test
  @EnabledIfSystemProperty(
      named = Savepoints.NEW,
      matches = "sealed-.+",
      disabledReason = "for a new format version only")
  void writeFixture() throws IOException {
    try (BrokerProcess broker = new BrokerProcess(folder)) {
      broker.kafka().send("samples", RECORDS.subList(0, COMMITTED));
      run(broker, "--until-end").exits(0);
      broker.kafka().send("samples", RECORDS.subList(COMMITTED, SEALED));
      broker.gate().shutAfter(1);
      try (Child run =
          run(
              broker,
              "--set=job.parallelism=2",
              "--set=flink.execution.checkpointing.min-pause=10s",
              "--set=flink.execution.checkpointing.data-inline-threshold=1mb")) {
        broker.gate().awaitCommit();
      }
      broker.stop();
    }
    Savepoints.keepAsNew(
        StoredSnapshot.newestIn(folder.resolve("tapline-state")).orElseThrow().path().toString());
    FileUtils.compressDirectory(
        flinkPath(folder.resolve("broker")), brokerFiles(System.getProperty(Savepoints.NEW)));
  }

  private Child run(BrokerProcess broker, String... more) {
    List<String> arguments =
        new ArrayList<>(List.of("run", "--set=kafka.servers=" + broker.kafka().servers()));
    arguments.addAll(List.of(more));
    return Child.tapline(folder, Map.of(), arguments);
  }

  private static org.apache.flink.core.fs.Path brokerFiles(String fixture) {
    return flinkPath(Savepoints.named(fixture + "-broker.zip"));
  }

  private static org.apache.flink.core.fs.Path flinkPath(Path path) {
    return new org.apache.flink.core.fs.Path(path.toString());
  }
}
