package io.tapline.bench.replay;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Compares {@code replay} with Vowpal Wabbit's own driver: gradient descent on the same 32
 * regressors, from text. Tapline also writes every result, and Vowpal Wabbit writes nothing.
 *
 * <p>A sample's cost is the CPU time of a long run less that of a short one, so warm-up cancels.
 * Prints a row of a Markdown table: path, against, our time, their time, ratio, target.
 */
public final class ReplayRatios {
  private static final int REGRESSORS = 32;

  /** Long enough for the JVM to finish compiling, which is part of its start-up. */
  private static final int SHORT_RUN = 1_000_000;

  private static final int LONG_RUN = 2_500_000;
  private static final int DISTINCT_SAMPLES = 10_000;
  private static final int ROUNDS = 3;
  private static final double TARGET = 2;
  private static final String ETA = "0.01";
  private static final Pattern CLOCK = Pattern.compile("(\\d+)m([\\d.]+)s");

  private ReplayRatios() {}

  /** A program, which takes a file as its last argument, with its short and its long file. */
  private record Contender(List<String> command, Path shortFile, Path longFile) {
    double microsPerSample() throws IOException, InterruptedException {
      double extra = cpuSeconds(command, longFile) - cpuSeconds(command, shortFile);
      return extra * 1e6 / (LONG_RUN - SHORT_RUN);
    }
  }

  /** Takes the path of the {@code tapline} launcher. */
  public static void main(String[] args) throws IOException, InterruptedException {
    List<String> driver = vowpalWabbit();
    if (driver.isEmpty()) {
      System.err.println("replay was not compared: Vowpal Wabbit is not on the PATH");
      return;
    }
    Path folder = Files.createTempDirectory("tapline-replay");
    try {
      compare(args[0], driver, folder);
    } finally {
      try (Stream<Path> files = Files.list(folder)) {
        files.forEach(file -> file.toFile().delete());
      }
      Files.delete(folder);
    }
  }

  private static void compare(String launcher, List<String> driver, Path folder)
      throws IOException, InterruptedException {
    List<String> ours = List.of(launcher, "replay", "--set", "model={rule: gd, eta: " + ETA + "}");
    List<String> theirs = new ArrayList<>(driver);
    theirs.addAll(List.of("--quiet", "--sgd", "--noconstant", "--power_t", "0", "-l", ETA, "-d"));
    Contender tapline = contender(ours, folder.resolve("samples.jsonl"), ReplayRatios::json);
    Contender rival = contender(theirs, folder.resolve("samples.vw"), ReplayRatios::example);
    // A launcher in a checkout may have to build first.
    cpuSeconds(List.of(launcher, "replay", "--help"), tapline.shortFile());
    double[] ourTimes = new double[ROUNDS];
    double[] theirTimes = new double[ROUNDS];
    for (int i = 0; i < ROUNDS; i++) {
      ourTimes[i] = tapline.microsPerSample();
      theirTimes[i] = rival.microsPerSample();
    }
    System.out.printf(
        Locale.ROOT,
        "| `replay`, %d regressors, from text | Vowpal Wabbit | %.2f us | %.2f us | %.1fx | %.0fx |%n",
        REGRESSORS,
        median(ourTimes),
        median(theirTimes),
        median(theirTimes) / median(ourTimes),
        TARGET);
  }

  /** The PyPI and conda-forge packages have no {@code vw}, and run the same driver from Python. */
  private static List<String> vowpalWabbit() throws IOException, InterruptedException {
    for (String command : List.of("vw", "python3 -m vowpalwabbit")) {
      ProcessBuilder probe = new ProcessBuilder("sh", "-c", command + " --version >/dev/null 2>&1");
      if (probe.start().waitFor() == 0) {
        return List.of(command.split(" "));
      }
    }
    return List.of();
  }

  private static Contender contender(
      List<String> command, Path longFile, Function<List<String>, String> line) throws IOException {
    Random random = new Random(1);
    double[] weights = DoubleStream.generate(random::nextGaussian).limit(REGRESSORS).toArray();
    List<String> lines =
        Stream.generate(() -> sample(weights, random)).limit(DISTINCT_SAMPLES).map(line).toList();
    Path shortFile = longFile.resolveSibling("short-" + longFile.getFileName());
    write(shortFile, lines, SHORT_RUN);
    write(longFile, lines, LONG_RUN);
    return new Contender(command, shortFile, longFile);
  }

  private static void write(Path file, List<String> lines, int count) throws IOException {
    Files.write(
        file, IntStream.range(0, count).mapToObj(i -> lines.get(i % lines.size())).toList());
  }

  /** The value and then its regressors, each to six decimals. */
  private static List<String> sample(double[] weights, Random random) {
    double[] numbers = DoubleStream.generate(random::nextGaussian).limit(REGRESSORS + 1).toArray();
    for (int i = 0; i < REGRESSORS; i++) {
      numbers[0] += weights[i] * numbers[i + 1];
    }
    return Arrays.stream(numbers).mapToObj(x -> String.format(Locale.ROOT, "%.6f", x)).toList();
  }

  private static String json(List<String> sample) {
    String x = String.join(",", sample.subList(1, sample.size()));
    return "{\"x\":[" + x + "],\"value\":" + sample.get(0) + "}";
  }

  /** Features have numbers for names, which Vowpal Wabbit does not need to hash. */
  private static String example(List<String> sample) {
    return IntStream.range(0, REGRESSORS)
        .mapToObj(i -> i + ":" + sample.get(i + 1))
        .collect(Collectors.joining(" ", sample.get(0) + " | ", ""));
  }

  /** User and system time of all threads, from the last line that the shell's times prints. */
  private static double cpuSeconds(List<String> command, Path file)
      throws IOException, InterruptedException {
    List<String> timed = new ArrayList<>(List.of("sh", "-c", "\"$@\" >/dev/null && times", "sh"));
    timed.addAll(command);
    timed.add(file.toString());
    Process process = new ProcessBuilder(timed).redirectErrorStream(true).start();
    String output = new String(process.getInputStream().readAllBytes(), UTF_8).strip();
    if (process.waitFor() != 0) {
      throw new IOException(command + " failed: " + output);
    }
    return CLOCK
        .matcher(output.substring(output.lastIndexOf('\n')))
        .results()
        .mapToDouble(
            time -> 60 * Double.parseDouble(time.group(1)) + Double.parseDouble(time.group(2)))
        .sum();
  }

  private static double median(double[] times) {
    return Arrays.stream(times).sorted().toArray()[times.length / 2];
  }
}
