package io.tapline.bench.job;

import io.tapline.testing.Child;
import io.tapline.testing.Kafka;
import io.tapline.testing.Readings;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import java.util.stream.IntStream;

/** How long each command takes on small and large inputs, by the wall clock. */
public final class StartUp {
  private static final int ROUNDS = 3;

  private final Kafka kafka;
  private final Path folder;

  public StartUp(Kafka kafka, Path folder) {
    this.kafka = kafka;
    this.folder = folder;
  }

  public void print() throws IOException {
    Files.write(folder.resolve("small.jsonl"), Readings.list(1, 4000));
    String servers = "--set=kafka.servers=" + kafka.servers();
    System.out.println("| Command | Seconds |");
    System.out.println("|---|--:|");
    print("`--help`", "--help");
    print("`replay`, 4,000 samples", "replay", "small.jsonl");
    print("The same with `--report`", "replay", "small.jsonl", "--report=small.html");
    print("`tune`, 4,000 samples", "tune", "small.jsonl");
    print("`simulate`, 500 samples", "simulate", "--samples=100", servers);
    print("`run --until-end`, resuming", "run", "--until-end", servers);
    print("`inspect`, 5 channels", "inspect");
    print("`demo`", "demo");
  }

  /** One run each of the commands that keep something for every sample or channel. */
  public void printLarge() throws IOException {
    System.out.println("| Samples | Channels | `replay`, s | with `--report`, s | `tune`, s |");
    System.out.println("|--:|--:|--:|--:|--:|");
    printLarge(1_000_000, 1);
    printLarge(10_000_000, 1);
    printLarge(300_000, 1000);
    printLarge(3_000_000, 10_000);
  }

  private void printLarge(int samples, int channels) throws IOException {
    try (var file = new PrintWriter(Files.newBufferedWriter(folder.resolve("large.jsonl")))) {
      Readings.stream(channels, samples).forEach(file::println);
    }
    System.out.printf(
        Locale.ROOT,
        "| %,d | %,d | %.1f | %.1f | %.1f |%n",
        samples,
        channels,
        seconds("replay", "large.jsonl"),
        seconds("replay", "large.jsonl", "--report=large.html"),
        seconds("tune", "large.jsonl"));
  }

  private void print(String name, String... arguments) {
    double[] seconds =
        IntStream.range(0, ROUNDS).mapToDouble(round -> seconds(arguments)).sorted().toArray();
    System.out.printf(Locale.ROOT, "| %s | %.1f |%n", name, seconds[ROUNDS / 2]);
  }

  private double seconds(String... arguments) {
    long start = System.nanoTime();
    try (Child command = Child.tapline(folder, arguments)) {
      command.handle().onExit().join();
      long nanos = System.nanoTime() - start;
      command.exits(0);
      return nanos / 1e9;
    }
  }
}
