package io.tapline.bench.job;

import static io.tapline.bench.job.BenchedJob.GD;
import static io.tapline.bench.job.BenchedJob.ROCKSDB;
import static io.tapline.bench.job.BenchedJob.other;
import static io.tapline.bench.job.BenchedJob.tapline;

import io.tapline.testing.Kafka;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;

/** The CPU time of whole runs, from the start of the process to its last result. */
public record WholeRuns(Kafka kafka, Path folder) {
  private static final String AVX2 = "-XX:UseAVX=2";

  public void print() throws IOException, InterruptedException {
    List.of(Load.SHORT, Load.SHORT_FLEET, Load.THREE_MILLION, Load.THIRTEEN_MILLION)
        .forEach(load -> load.send(kafka));
    double fleet = cpuSeconds(tapline("", Load.SHORT_FLEET, ROCKSDB, "-Xmx1g"));
    double few = cpuSeconds(tapline("", Load.SHORT, ROCKSDB, "-Xmx1g"));
    double ours = tenMillion(tapline("", Load.PLAIN, GD, AVX2));
    double theirs = tenMillion(other("", TextbookJob.class, AVX2));
    System.out.printf(
        Locale.ROOT,
        """
        | Whole run | CPU s | Against | CPU s | Ratio |
        |---|--:|---|--:|--:|
        | 3.6M samples of `auto` on 300,000 channels, on RocksDB in 1 GB | %.0f | on 1,000 channels | %.0f | %.1f times the cost |
        | 13M less 3M samples of `gd`, with AVX2 | %.0f | textbook job | %.0f | %.2fx |
        """,
        fleet,
        few,
        fleet / few,
        ours,
        theirs,
        theirs / ours);
  }

  private double tenMillion(BenchedJob job) throws IOException, InterruptedException {
    return cpuSeconds(job.on(Load.THIRTEEN_MILLION)) - cpuSeconds(job.on(Load.THREE_MILLION));
  }

  private double cpuSeconds(BenchedJob contender) throws IOException, InterruptedException {
    try (JobTimer timer = new JobTimer(kafka, folder, contender)) {
      return (double) timer.readAt(contender.load().records, JobTimer.NO_LIMIT).cpuNanos() / 1e9;
    }
  }
}
