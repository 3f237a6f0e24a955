package io.tapline.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import io.tapline.testing.Child;
import io.tapline.testing.Readings;
import io.tapline.testing.Results;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** The shipped jar, submitted by Flink's own CLI to a cluster of processes. */
@Tag("cluster")
class ClusterIT extends ClusterFixture {
  private static final int PART = 50_000;
  private static final List<String> RECORDS = Readings.list(50, 4 * PART);

  private int sent;

  @Test
  void losesNothingToAKilledTaskManagerJobManagerOrBroker() {
    submit("-p", "2");
    sendPartAndAwaitIt();

    sendPartUntilResultsFlow();
    cluster.killTaskManager(0);
    cluster.restartTaskManager(0);
    kafka.awaitResults("residuals", sent);

    sendPartUntilResultsFlow();
    cluster.killAndRestartJobManager();
    kafka.awaitResults("residuals", sent);

    sendPartUntilResultsFlow();
    broker.kill();
    broker.start();
    assertSameAsReplay();
  }

  @Test
  void regainsResultsAfterACrashBeforeCommitAndAnOutagePastTheTimeout() {
    submit("-p", "2");
    sendPartAndAwaitIt();
    broker.gate().shut();
    sendPart();
    broker.gate().awaitCommit();
    cluster.killTaskManager(0);
    cluster.killTaskManager(1);
    broker.gate().open();
    broker.awaitTransactionTimeout();
    sendPart();

    cluster.restartTaskManager(0);
    cluster.restartTaskManager(1);

    assertSameAsReplay();
    assertThat(cluster.taskManagerLogs()).contains("checkpointed but not committed");
  }

  @Test
  void rescalesThroughSavepointsAndRefusesToStartWithoutOne() {
    String job = submit("-p", "2");
    for (String parallelism : List.of("1", "2")) {
      sendPartUntilResultsFlow();
      job = submit("-p", parallelism, "--fromSavepoint", cluster.stop(job));
    }
    sendPart();
    assertSameAsReplay();
    cluster.stop(job);

    assertThat(cluster.awaitFailure(submit("-p", "2")))
        .contains("there is no state to resume from");
    assertThat(cluster.flinkRun(List.of(), List.of("model.tap=3")).exits(1).err())
        .contains("did you mean model.taps");
    assertSameAsReplay();
  }

  private void sendPart() {
    kafka.send("samples", RECORDS.subList(sent, sent + PART));
    sent += PART;
  }

  private void sendPartAndAwaitIt() {
    sendPart();
    kafka.awaitResults("residuals", sent);
  }

  /** Returns while results are on their way, so that what follows hits an open transaction. */
  private void sendPartUntilResultsFlow() {
    kafka.create("residuals", 4);
    long before = kafka.size("residuals");
    sendPart();
    Child.until("results", () -> kafka.size("residuals") > before + 100);
  }

  private void assertSameAsReplay() {
    kafka
        .awaitResults("residuals", sent)
        .assertSameAs(Results.ofReplay(folder, RECORDS.stream().limit(sent)));
  }
}
