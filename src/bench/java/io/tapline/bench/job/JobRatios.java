package io.tapline.bench.job;

import static io.tapline.bench.job.BenchedJob.other;
import static io.tapline.bench.job.BenchedJob.tapline;

import io.tapline.kafka.Topics;
import io.tapline.testing.Child;
import io.tapline.testing.Kafka;
import io.tapline.testing.Pumps;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.LongSupplier;
import java.util.function.ToDoubleFunction;
import java.util.regex.Pattern;
import org.apache.flink.util.FileUtils;

/**
 * Times jobs from Kafka to Kafka, all in the same way and from outside: the process's CPU time
 * while the output topic grows through the later part of the run, when the JIT has done its work.
 */
public final class JobRatios {
  private static final int ROUNDS = Integer.parseInt(System.getenv().getOrDefault("ROUNDS", "3"));
  private static final double DONE = 0.95;

  /**
   * The part of a run that is measured.
   *
   * @param from how many records are written before it starts
   * @param latestStart when it starts anyway
   * @param length how long it lasts, unless the input runs out
   */
  private record Window(double from, Duration latestStart, Duration length) {
    static Window of(Load load) {
      // Once every channel exists, and for several checkpoints, which then weigh much.
      return load.channels > Load.PLAIN.channels
          ? new Window(1_200_000, Duration.ofMinutes(10), Duration.ofSeconds(40))
          // The textbook job takes about 20 s to reach its speed.
          : new Window(0.55 * load.records, Duration.ofSeconds(20), Duration.ofSeconds(10));
    }
  }

  private static final String GD = "model={rule: gd, taps: 32, eta: 0.001}";
  private static final String AVX2 = "-XX:UseAVX=2";
  private static final String ROCKSDB = "flink.state.backend.type=rocksdb";

  private static final BenchedJob TEXTBOOK = other("textbook job", TextbookJob.class);
  private static final BenchedJob TEXTBOOK_ROCKSDB =
      other("textbook job on RocksDB", TextbookJob.class, "-Dbackend=rocksdb");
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

  private record Cost(double cpuNanos, double samplesPerSecond) {}

  private static final List<Row> ROWS =
      List.of(
          new Row(PLAIN, TEXTBOOK, 3),
          new Row(PLAIN, other("pass-through job", PassThroughJob.class), 0),
          new Row(AUTO, TEXTBOOK, 2),
          new Row(
              tapline("`auto`, `seasons: false`", Load.PLAIN, "model.seasons=false"), TEXTBOOK, 1),
          new Row(tapline("`auto` on noise, with no season to find", Load.NOISE), TEXTBOOK, 1),
          new Row(tapline("`auto` with daily seasons", Load.HALF_HOURLY), TEXTBOOK, 1),
          new Row(
              tapline(
                  "`auto` with daily forecasts", Load.HALF_HOURLY, "model.forecast.horizon=24h"),
              TEXTBOOK,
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

  private static final List<Row> CROWD_ROWS =
      List.of(
          million(tapline("1,000,000 of `gd`", Load.PRIMED_MILLION, GD), TEXTBOOK),
          million(
              tapline("1,000,000 of `gd` on RocksDB", Load.PRIMED_MILLION, GD, ROCKSDB),
              TEXTBOOK_ROCKSDB),
          new Row(
              tapline("100,000 of `auto` in 2 GB", Load.PRIMED_100K, "-Xmx2g"),
              TEXTBOOK.on(Load.HUNDRED_THOUSAND),
              0),
          million(
              tapline(
                  "1,000,000 of `auto` in 14 GB",
                  Load.PRIMED_MILLION,
                  "-Xmx14g",
                  "job.max-channels=1000000"),
              TEXTBOOK),
          million(
              tapline(
                  "1,000,000 of `auto` on RocksDB, in 2 GB",
                  Load.PRIMED_MILLION,
                  ROCKSDB,
                  "-Xmx2g"),
              TEXTBOOK_ROCKSDB));

  private final Kafka kafka;
  private final Path folder;
  private int runs;

  public JobRatios(Kafka kafka, Path folder) {
    this.kafka = kafka;
    this.folder = folder;
  }

  /** Prints the rows whose names hold a match of the pattern. */
  public void print(String pattern) throws IOException, InterruptedException {
    print(ROWS, pattern);
  }

  /** The same for the rows with very many channels. */
  public void printCrowds(String pattern) throws IOException, InterruptedException {
    print(CROWD_ROWS, pattern);
  }

  /** Prints the CPU time of whole runs, from the start of the process to its last result. */
  public void printWholeRuns() throws IOException, InterruptedException {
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
    int records = contender.load().records;
    Timing whole =
        (job, output) ->
            new Cost(
                (double)
                    readAt(job, () -> kafka.size(output), records, Duration.ofHours(1)).cpuNanos,
                0);
    return run(contender, whole).cpuNanos / 1e9;
  }

  private static Row million(BenchedJob ours, BenchedJob textbook) {
    return new Row(ours, textbook.on(Load.MILLION), 0);
  }

  private void print(List<Row> all, String pattern) throws IOException, InterruptedException {
    List<Row> rows =
        all.stream()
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
        System.err.printf(
            Locale.ROOT,
            "%s: %.0f ns, %,.0f/s%n",
            entry.getKey().name(),
            cost.cpuNanos,
            cost.samplesPerSecond);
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
        "| %s | %,.0f | %,.0f | %s | %,.0f | %,.0f | %.2fx | %.2fx | %s |%n",
        row.ours.name(),
        ours.cpuNanos,
        Math.rint(ours.samplesPerSecond / 1000) * 1000,
        row.against.name(),
        theirs.cpuNanos,
        Math.rint(theirs.samplesPerSecond / 1000) * 1000,
        theirs.cpuNanos / ours.cpuNanos,
        ours.samplesPerSecond / theirs.samplesPerSecond,
        row.target == 0 ? "" : (row.target + "x").replace(".0x", "x"));
  }

  private Cost time(BenchedJob contender) throws IOException, InterruptedException {
    return run(contender, (job, output) -> timeWindow(contender, job, output));
  }

  private interface Timing {
    Cost of(Child job, String output) throws InterruptedException;
  }

  private Cost run(BenchedJob contender, Timing timing) throws IOException, InterruptedException {
    String output = "out-" + runs++;
    kafka.create(output, 4);
    Path scratch = Files.createDirectory(folder.resolve(output));
    try (Child job = contender.start(scratch, kafka.servers(), output)) {
      return timing.of(job, output);
    } finally {
      Topics.await(kafka.admin().deleteTopics(List.of(output)).all());
      FileUtils.deleteDirectory(scratch.toFile());
    }
  }

  private Cost timeWindow(BenchedJob contender, Child job, String output)
      throws InterruptedException {
    Load load = contender.load();
    Window window = Window.of(load);
    // Tapline reads a crowd's samples well ahead of their results, but not past a checkpoint.
    boolean byCheckpoints = contender.main() == null && load.channels > Load.PLAIN.channels * 10;
    LongSupplier written =
        () -> byCheckpoints ? kafka.progress(output, load.topic()) : kafka.size(output);
    Reading warm = readAt(job, written, window.from, window.latestStart);
    Reading done =
        readAt(
            job, written, Math.max((double) warm.records + 1, DONE * load.records), window.length);
    double samples = (double) (done.records - warm.records) * load.samplesPerRecord;
    return new Cost(
        (done.cpuNanos - warm.cpuNanos) / samples, samples * 1e9 / (done.nanos - warm.nanos));
  }

  private record Reading(long records, long cpuNanos, long nanos) {}

  /** Reads the counters as the count moves past so many records, or so long after its first. */
  private Reading readAt(Child job, LongSupplier count, double records, Duration limit)
      throws InterruptedException {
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

  private static Cost median(List<Cost> costs) {
    return new Cost(median(costs, Cost::cpuNanos), median(costs, Cost::samplesPerSecond));
  }

  private static double median(List<Cost> costs, ToDoubleFunction<Cost> figure) {
    return costs.stream().mapToDouble(figure).sorted().toArray()[costs.size() / 2];
  }
}
