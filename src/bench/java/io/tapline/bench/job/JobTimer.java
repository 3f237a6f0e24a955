package io.tapline.bench.job;

import io.tapline.kafka.Topics;
import io.tapline.testing.Child;
import io.tapline.testing.Kafka;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.function.LongSupplier;
import org.apache.flink.util.FileUtils;

/**
 * A running job, timed from outside and in the same way whatever it is: by its process's CPU time
 * as its results come.
 */
final class JobTimer implements AutoCloseable {
  record Cost(double cpuNanos, double samplesPerSecond) {
    /** Two cells of a table: the speed-up by CPU, and by rate. */
    String against(Cost theirs) {
      return String.format(
          Locale.ROOT,
          "%.2fx | %.2fx",
          theirs.cpuNanos / cpuNanos,
          samplesPerSecond / theirs.samplesPerSecond);
    }

    @Override
    public String toString() {
      return String.format(
          Locale.ROOT, "%,.0f | %,.0f", cpuNanos, Math.rint(samplesPerSecond / 1000) * 1000);
    }
  }

  record Reading(long records, long cpuNanos, long nanos) {
    Cost since(Reading start, int samplesPerRecord) {
      double samples = (double) (records - start.records) * samplesPerRecord;
      return new Cost((cpuNanos - start.cpuNanos) / samples, samples * 1e9 / (nanos - start.nanos));
    }
  }

  static final Duration NO_LIMIT = Duration.ofHours(1);

  private final Kafka kafka;
  private final Path scratch;
  private final String output;
  private final Child job;
  private final LongSupplier count;

  JobTimer(Kafka kafka, Path folder, BenchedJob contender) throws IOException {
    this.kafka = kafka;
    scratch = Files.createTempDirectory(folder, "out");
    output = scratch.getFileName().toString();
    kafka.create(output, 4);
    job = contender.start(scratch, kafka.servers(), output);
    Load load = contender.load();
    // Tapline reads a crowd's samples well ahead of their results, but not past a checkpoint.
    boolean byCheckpoints = contender.main() == null && load.isPrimed();
    count = () -> byCheckpoints ? kafka.progress(output, load.topic()) : kafka.size(output);
  }

  /** Reads the counters as the count moves past so many records, or so long after its first. */
  Reading readAt(double records, Duration limit) throws InterruptedException {
    long written = 0;
    for (long deadline = Long.MAX_VALUE; ; Thread.sleep(40)) {
      long before = written;
      written = count.getAsLong();
      long now = System.nanoTime();
      if (!job.isAlive()) {
        throw new IllegalStateException("the job ended early: " + job.err());
      }
      if (written >= records || (now >= deadline && written > before)) {
        return new Reading(
            written, job.handle().info().totalCpuDuration().orElseThrow().toNanos(), now);
      }
      if (written > 0 && deadline == Long.MAX_VALUE) {
        deadline = now + limit.toNanos();
      }
    }
  }

  /** A reject is cheaper than a result, so a run with any would flatter the job. */
  void requireResults(long records) {
    if (kafka.size(output) < records) {
      throw new IllegalStateException("some samples gave no result: " + job.err());
    }
  }

  @Override
  public void close() throws IOException {
    job.close();
    Topics.await(kafka.admin().deleteTopics(List.of(output)).all());
    FileUtils.deleteDirectory(scratch.toFile());
  }
}
