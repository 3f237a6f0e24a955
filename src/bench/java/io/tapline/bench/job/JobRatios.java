package io.tapline.bench.job;

import static io.tapline.bench.job.BenchedJob.GD;
import static io.tapline.bench.job.BenchedJob.ROCKSDB;
import static io.tapline.bench.job.BenchedJob.TEXTBOOK;
import static io.tapline.bench.job.BenchedJob.TEXTBOOK_ROCKSDB;
import static io.tapline.bench.job.BenchedJob.other;
import static io.tapline.bench.job.BenchedJob.tapline;

import io.tapline.bench.job.JobTimer.Cost;
import io.tapline.bench.job.JobTimer.Reading;
import io.tapline.testing.Kafka;
import io.tapline.testing.Pumps;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.ToDoubleFunction;
import java.util.regex.Pattern;

/** Times jobs from Kafka to Kafka in the later part of a run, when the JIT has done its work. */
public record JobRatios(Kafka kafka, Path folder) {
  private static final int ROUNDS = Integer.parseInt(System.getenv().getOrDefault("ROUNDS", "3"));

  // Shares of the input.
  private static final double WARM = 0.55;
  private static final double DONE = 0.95;

  /** The textbook job takes about so long to reach its speed. */
  private static final Duration WARM_UP = Duration.ofSeconds(20);

  private static final Duration WINDOW = Duration.ofSeconds(10);

  private static final BenchedJob PLAIN = tapline("`gd`, 32 taps", Load.PLAIN, GD);
  private static final BenchedJob AUTO = tapline("`auto`", Load.PLAIN);
  private static final BenchedJob MACHINES = tapline("`auto` on the same channels", Load.MACHINES);
  private static final BenchedJob SQL = other("SQL function", SqlJob.class);

  /** The target is the least speed-up. A row with none, which is 0, is run only once. */
  private record Row(BenchedJob ours, BenchedJob against, double target) {
    boolean hasTargetFor(BenchedJob contender) {
      return target > 0 && (ours.equals(contender) || against.equals(contender));
    }
  }

  private static final List<Row> ROWS =
      List.of(
          new Row(PLAIN, TEXTBOOK, 3),
          new Row(PLAIN, other("pass-through job", PassThroughJob.class), 0),
          new Row(AUTO, TEXTBOOK, 2),
          new Row(tapline("`auto`, `seasons: false`", Load.PLAIN, "model.seasons=false"), AUTO, 0),
          new Row(tapline("`auto` on noise, with no season to find", Load.NOISE), AUTO, 0),
          new Row(tapline("`auto` with daily seasons", Load.HALF_HOURLY), AUTO, 0),
          new Row(
              tapline(
                  "`auto` with daily forecasts", Load.HALF_HOURLY, "model.forecast.horizon=24h"),
              AUTO,
              0),
          new Row(tapline("`auto` in groups of 8", Load.MACHINES, Pumps.GROUPS), MACHINES, 0.8),
          new Row(tapline("`auto` in groups of 4", Load.SMALL_MACHINES, Pumps.GROUPS), MACHINES, 0),
          new Row(tapline("`auto` in groups of 128", Load.BIG_MACHINES, Pumps.GROUPS), MACHINES, 0),
          new Row(
              tapline(
                  "`auto`, one in 8 with a join",
                  Load.MACHINES,
                  "channels=[{match: '{m}/s0', x: ['{m}/s1', '{m}/s2']}]"),
              MACHINES,
              0),
          new Row(tapline("Avro", Load.AVRO, BinaryRecords.avroSettings()), AUTO, 0.77),
          new Row(tapline("Protobuf", Load.PROTOBUF, BinaryRecords.protobufSettings()), AUTO, 0.77),
          new Row(
              tapline("Sparkplug, one metric", Load.SPARKPLUG, "input.format=sparkplug"), AUTO, 0),
          new Row(tapline("Line protocol out", Load.PLAIN, "output.format=influx"), AUTO, 0),
          new Row(tapline("`gd` on RocksDB", Load.PLAIN, GD, ROCKSDB), TEXTBOOK_ROCKSDB, 2),
          new Row(tapline("`auto` on RocksDB", Load.PLAIN, ROCKSDB), TEXTBOOK_ROCKSDB, 0),
          new Row(tapline("JSON blocks of 256", Load.JSON_BLOCKS, GD), TEXTBOOK, 12),
          new Row(
              tapline("Binary blocks of 256", Load.BINARY_BLOCKS, GD, "input.format=binary"),
              TEXTBOOK,
              40),
          new Row(tapline("Unkeyed, reordered", Load.UNKEYED, GD), PLAIN, 0.5),
          new Row(tapline("Telegraf JSON, one field", Load.TELEGRAF, GD), PLAIN, 0.5),
          new Row(
              tapline("Line protocol, one field", Load.LINE_PROTOCOL, GD, "input.format=influx"),
              PLAIN,
              0.5),
          new Row(tapline("Nothing but rejects", Load.JUNK, GD), PLAIN, 0),
          new Row(tapline("`mse-window: 5000`", Load.PLAIN, GD, "model.mse-window=5000"), PLAIN, 0),
          new Row(tapline("1 channel", Load.ONE_CHANNEL, GD), PLAIN, 0),
          new Row(other("Java API", ApiJob.class), PLAIN, 0),
          new Row(SQL, PLAIN, 0),
          new Row(
              other("SQL function, `mse-window: 5000`", SqlJob.class, "-Dwindow=5000"), SQL, 0));

  /** Prints the rows whose names hold a match of the pattern. */
  public void print(String pattern) throws IOException, InterruptedException {
    List<Row> rows =
        ROWS.stream()
            .filter(row -> Pattern.compile(pattern).matcher(row.ours.name()).find())
            .toList();
    Map<BenchedJob, List<Cost>> costs = new LinkedHashMap<>();
    for (Row row : rows) {
      costs.put(row.against, new ArrayList<>());
      costs.put(row.ours, new ArrayList<>());
    }
    costs.keySet().stream().map(BenchedJob::load).distinct().forEach(load -> load.send(kafka));
    for (int round = 0; round < ROUNDS; round++) {
      for (Map.Entry<BenchedJob, List<Cost>> entry : costs.entrySet()) {
        if (round > 0 && rows.stream().noneMatch(row -> row.hasTargetFor(entry.getKey()))) {
          continue;
        }
        Cost cost = time(entry.getKey());
        entry.getValue().add(cost);
        System.err.println(entry.getKey().name() + ": " + cost);
      }
    }
    System.out.println(
        "| Path | CPU ns a sample | Samples/s | Against | CPU ns a sample | Samples/s | Ratio by CPU | by rate | Target |");
    System.out.println("|---|--:|--:|---|--:|--:|--:|--:|--:|");
    rows.forEach(row -> print(row, median(costs.get(row.ours)), median(costs.get(row.against))));
  }

  private static void print(Row row, Cost ours, Cost theirs) {
    System.out.printf(
        Locale.ROOT,
        "| %s | %s | %s | %s | %s | %s |%n",
        row.ours.name(),
        ours,
        row.against.name(),
        theirs,
        ours.against(theirs),
        row.target == 0 ? "" : (row.target + "x").replace(".0x", "x"));
  }

  private Cost time(BenchedJob contender) throws IOException, InterruptedException {
    Load load = contender.load();
    try (JobTimer timer = new JobTimer(kafka, folder, contender)) {
      Reading warm = timer.readAt(WARM * load.records, WARM_UP);
      double end = Math.max((double) warm.records() + 1, DONE * load.records);
      return timer.readAt(end, WINDOW).since(warm, load.samplesPerRecord);
    }
  }

  private static Cost median(List<Cost> costs) {
    return new Cost(median(costs, Cost::cpuNanos), median(costs, Cost::samplesPerSecond));
  }

  private static double median(List<Cost> costs, ToDoubleFunction<Cost> figure) {
    return costs.stream().mapToDouble(figure).sorted().toArray()[costs.size() / 2];
  }
}
