package io.tapline.cluster;

import io.tapline.testing.Child;
import io.tapline.testing.Kafka;
import io.tapline.testing.Readings;
import io.tapline.testing.Results;
import java.util.Iterator;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Fifty random kills over ten million samples. */
@Tag("long")
class ChaosIT extends ClusterFixture {
  private static final int KILLS = Integer.getInteger("kills", 50);
  private static final int SAMPLES_PER_KILL = 200_000;
  private static final int CHANNELS = 1000;

  @Test
  void noResultIsLostOrDoubled() throws InterruptedException {
    int total = KILLS * SAMPLES_PER_KILL;
    Random random = new Random(Long.getLong("seed", 1));
    Iterator<String> records = Readings.stream(CHANNELS, total).iterator();
    kafka.create("residuals", 4);
    String job = submit("-p", "2");
    for (int kill = 1; kill <= KILLS; kill++) {
      cluster.awaitRunning(job);
      long before = kafka.size("residuals");
      boolean beforeCommit = random.nextInt(4) == 0;
      if (beforeCommit) {
        broker.gate().shut();
      }
      kafka.send(
          Stream.generate(records::next)
              .limit(SAMPLES_PER_KILL)
              .map(json -> Kafka.keyed("samples", json)));
      Child.until("results", () -> kafka.size("residuals") > before + 100);
      if (beforeCommit) {
        broker.gate().awaitCommit();
      } else {
        Thread.sleep(random.nextInt(1000));
      }
      System.out.printf(
          "kill %d: %s%s%n",
          kill, killOne(random), beforeCommit ? ", between checkpoint and commit" : "");
      broker.gate().open();
    }

    kafka.awaitResults("residuals", total);
    cluster.stop(job);
    kafka
        .results("residuals")
        .assertSameAs(Results.ofReplay(folder, Readings.stream(CHANNELS, total)));
  }

  private String killOne(Random random) {
    int victim = random.nextInt(4);
    if (victim == 2) {
      cluster.killAndRestartJobManager();
      return "JobManager";
    }
    if (victim == 3) {
      broker.kill();
      broker.start();
      return "broker";
    }
    cluster.killTaskManager(victim);
    cluster.restartTaskManager(victim);
    return "TaskManager";
  }
}
