package io.tapline.bench.job;

import static io.tapline.bench.job.BenchedJob.ROCKSDB;
import static io.tapline.bench.job.BenchedJob.TEXTBOOK;
import static io.tapline.bench.job.BenchedJob.TEXTBOOK_ROCKSDB;
import static io.tapline.bench.job.BenchedJob.tapline;

import io.tapline.bench.job.JobTimer.Cost;
import io.tapline.bench.job.JobTimer.Reading;
import io.tapline.testing.Kafka;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.CompletableFuture;
import java.util.regex.Pattern;

/** Times jobs on very many channels: first in a backlog, and then on samples that come live. */
public record CrowdRatios(Kafka kafka, Path folder) {
  /** By when every channel exists. */
  private static final int WARM_RECORDS = 1_200_000;

  /** For several checkpoints, which weigh much here. */
  private static final Duration WINDOW = Duration.ofSeconds(40);

  /** A rate that every job keeps up with. */
  private static final int LIVE_PER_SECOND = 5000;

  private static final int LIVE_WARM_UP_SECONDS = 15;
  private static final int LIVE_SECONDS = 70;

  private record Row(BenchedJob ours, BenchedJob against) {}

  private record Costs(Cost backlog, Cost live) {}

  private static final List<Row> ROWS =
      List.of(
          new Row(
              tapline("100,000 of `auto` in 2 GB", Load.PRIMED_100K, "-Xmx2g"),
              TEXTBOOK.on(Load.HUNDRED_THOUSAND)),
          new Row(
              tapline(
                  "1,000,000 of `auto` in 14 GB",
                  Load.PRIMED_MILLION,
                  "-Xmx14g",
                  "job.max-channels=1000000"),
              TEXTBOOK.on(Load.MILLION)),
          new Row(
              tapline(
                  "1,000,000 of `auto` on RocksDB, in 2 GB",
                  Load.PRIMED_MILLION,
                  ROCKSDB,
                  "-Xmx2g"),
              TEXTBOOK_ROCKSDB.on(Load.SHORT_MILLION)));

  /** Prints the rows whose names hold a match of the pattern. */
  public void print(String pattern) throws IOException, InterruptedException {
    System.out.println(
        "| Path | CPU ns a sample | Samples/s | Textbook job's ns | Samples/s | Ratio by CPU | by rate |");
    System.out.println("|---|--:|--:|--:|--:|--:|--:|");
    for (Row row : ROWS) {
      if (Pattern.compile(pattern).matcher(row.ours.name()).find()) {
        Costs theirs = time(row.against);
        Costs ours = time(row.ours);
        print(row.ours.name() + ", backlog", ours.backlog, theirs.backlog);
        print("The same, live", ours.live, theirs.live);
      }
    }
  }

  private static void print(String name, Cost ours, Cost theirs) {
    System.out.printf(
        Locale.ROOT, "| %s | %s | %s | %s |%n", name, ours, theirs, ours.against(theirs));
  }

  private Costs time(BenchedJob contender) throws IOException, InterruptedException {
    Load load = contender.load();
    load.send(kafka);
    try (JobTimer timer = new JobTimer(kafka, folder, contender)) {
      Reading warm = timer.readAt(WARM_RECORDS, JobTimer.NO_LIMIT);
      Cost backlog = timer.readAt(load.records, WINDOW).since(warm, 1);
      timer.readAt(load.records, JobTimer.NO_LIMIT);
      timer.requireResults(load.records);
      var sender =
          CompletableFuture.runAsync(() -> load.sendLive(kafka, LIVE_PER_SECOND, LIVE_SECONDS));
      warm = timer.readAt(load.records + LIVE_WARM_UP_SECONDS * LIVE_PER_SECOND, JobTimer.NO_LIMIT);
      Cost live =
          timer.readAt(load.records + LIVE_SECONDS * LIVE_PER_SECOND, WINDOW).since(warm, 1);
      sender.join();
      return new Costs(backlog, live);
    } finally {
      load.delete(kafka);
    }
  }
}
