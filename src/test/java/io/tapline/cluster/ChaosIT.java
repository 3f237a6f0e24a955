package io.tapline.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import io.tapline.testing.Child;
import io.tapline.testing.Kafka;
import io.tapline.testing.Readings;
import io.tapline.testing.Results;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Fifty random faults over ten million samples: kills, restores, and a second job of one name. */
@Tag("long")
class ChaosIT extends ClusterFixture {
  private static final int FAULTS = Integer.getInteger("faults", 50);
  private static final int SAMPLES_PER_FAULT = 200_000;
  private static final int CHANNELS = 1000;
  private static final List<String> OTHERS = Readings.list(20, 2000 * FAULTS);

  private final Random random = new Random(Long.getLong("seed", 1));
  private String job;

  /** One that later results have passed; null at first. */
  private String oldSavepoint;

  private int othersSent;

  @Test
  void noResultIsLostOrDoubled() throws InterruptedException, IOException {
    int total = FAULTS * SAMPLES_PER_FAULT;
    Iterator<String> records = Readings.stream(CHANNELS, total).iterator();
    kafka.create("residuals", 4);
    job = submit("-p", "2");
    for (int fault = 1; fault <= FAULTS; fault++) {
      cluster.awaitRunning(job);
      long before = kafka.size("residuals");
      int kind = random.nextInt(10);
      // A savepoint waits behind a commit, so only kills can meet a shut gate.
      boolean beforeCommit = kind < 6 && random.nextInt(3) == 0;
      if (beforeCommit) {
        broker.gate().shut();
      }
      kafka.send(
          Stream.generate(records::next)
              .limit(SAMPLES_PER_FAULT)
              .map(json -> Kafka.keyed("samples", json)));
      Child.until("results", () -> kafka.size("residuals") > before + 100);
      if (beforeCommit) {
        broker.gate().awaitCommit();
      } else {
        Thread.sleep(random.nextInt(1000));
      }
      String done = inflict(kind, fault * SAMPLES_PER_FAULT);
      System.out.printf(
          "fault %d: %s%s%n", fault, done, beforeCommit ? ", between checkpoint and commit" : "");
      broker.gate().open();
    }

    kafka.awaitResults("residuals", total);
    cluster.stop(job);
    kafka
        .results("residuals")
        .assertSameAs(Results.ofReplay(folder, Readings.stream(CHANNELS, total)));
    if (othersSent > 0) {
      runNamesake(false, "--until-end").exits(0);
      kafka
          .results("other-residuals")
          .assertSameAs(Results.ofReplay(folder, OTHERS.stream().limit(othersSent)));
    }
  }

  private String inflict(int kind, int sent) throws IOException {
    return switch (kind) {
      case 0, 1, 2, 3 -> {
        cluster.killTaskManager(kind % 2);
        cluster.restartTaskManager(kind % 2);
        yield "a TaskManager killed";
      }
      case 4 -> {
        cluster.killAndRestartJobManager();
        yield "the JobManager killed";
      }
      case 5 -> {
        broker.kill();
        broker.start();
        yield "the broker killed";
      }
      case 6 -> {
        resumeFrom(cluster.stop(job));
        yield "a stop and a restore";
      }
      case 7, 8 -> tryAnOldSavepoint(sent);
      default -> {
        killANamesakeBeforeItsCommit();
        yield "a second job of the same name, killed";
      }
    };
  }

  /** Takes a savepoint in passing, fails over behind it, and starts from the one before. */
  private String tryAnOldSavepoint(int sent) throws IOException {
    String older = oldSavepoint;
    oldSavepoint = cluster.savepoint(job);
    cluster.killTaskManager(0);
    cluster.restartTaskManager(0);
    if (older == null) {
      return "a savepoint and a failover";
    }
    Child.until("a checkpoint of all input", () -> kafka.progress("tapline", "samples") == sent);
    cluster.awaitRunning(job);
    Child.until(
        "a checkpoint of this job",
        () -> cluster.job(job, "/checkpoints").at("/counts/completed").asInt() > 2);
    String newest = cluster.cancel(job);
    assertThat(cluster.awaitFailure(submit("-p", "2", "--fromSavepoint", older)))
        .contains("job.accept-repeats");
    resumeFrom(newest);
    return "a savepoint, a failover, an older savepoint refused, and a restore";
  }

  private void resumeFrom(String snapshot) {
    job = submit("-p", "" + (1 + random.nextInt(2)), "--fromSavepoint", snapshot);
  }

  private void killANamesakeBeforeItsCommit() {
    boolean first = othersSent == 0;
    sendOthers();
    if (first) {
      Child.until("the first job's progress", () -> kafka.progress("tapline", "samples") > 0);
      runNamesake(false).exits(1).prints("choose another job.name");
    }
    try (Child namesake = runNamesake(first)) {
      kafka.awaitResults("other-residuals", othersSent);
      broker.gate().shut();
      sendOthers();
      broker.gate().awaitCommit();
    }
  }

  private void sendOthers() {
    kafka.send("others", OTHERS.subList(othersSent, othersSent + 1000));
    othersSent += 1000;
  }

  private Child runNamesake(boolean fresh, String... more) {
    List<String> words =
        new ArrayList<>(
            List.of("run", "--set=kafka.input=others", "--set=kafka.output=other-residuals"));
    settings().forEach(setting -> words.add("--set=" + setting));
    words.addAll(List.of(more));
    if (fresh) {
      words.add("--fresh");
    }
    return Child.tapline(folder, Map.of("TAPLINE_JAVA_OPTS", "-XX:TieredStopAtLevel=1"), words);
  }
}
