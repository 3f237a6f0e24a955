package io.tapline.bench.accuracy;

import io.tapline.channel.Result;
import io.tapline.channel.Sample;
import io.tapline.filter.FilterSpec;
import io.tapline.filter.Rule;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;

/** Prints the accuracy figures of the docs. Takes the data sets' folder. */
public final class Accuracy {
  private static final int PLANT_LAGS = 8;
  private static final int NOISE_SAMPLES = 1_000_000;

  private Accuracy() {}

  public static void main(String[] args) throws IOException {
    if (args.length != 1) {
      System.err.println("usage: Accuracy FOLDER, which holds the sets that docs/auto.md lists");
      System.exit(2);
    }
    Path data = Path.of(args[0]);
    SeasonAccuracy.print(data);
    compareWithEgu(data, false);
    compareWithEgu(data, true);
    compareWithLastValue(data.resolve("nab/data"));
    IntStream.of(4, 8, 16).forEach(Accuracy::cancelEcho);
    ChannelAccuracy.print(data);
    GroupAccuracy.print(data.resolve("faults"));
    countFalseAlarms(0);
    countFalseAlarms(0.9);
  }

  private static void compareWithEgu(Path data, boolean heldOut) throws IOException {
    Map<String, List<PublicSeries>> groups = new LinkedHashMap<>();
    for (int file = heldOut ? 1 : 0; file < 16; file += 2) {
      addColumns(groups, "SKAB", read(data.resolve("skab/valve1/" + file + ".csv"), 1, 1, 9));
    }
    double[][] ett = read(data.resolve("ett/ETTh1.csv"), 1, 1, 8);
    int half = ett.length / 2;
    addColumns(
        groups, "ETT", Arrays.copyOfRange(ett, heldOut ? half : 0, heldOut ? 2 * half : half));
    groups.put(
        "plants",
        heldOut
            ? List.of(plant(data, "dryer", 0), plant(data, "exchanger", 1))
            : List.of(plant(data, "ballbeam", 0), plant(data, "robot_arm", 0)));
    System.out.println("MSE of auto over self-tuning egu, " + (heldOut ? "held out" : "tuned on"));
    List<Double> means = new ArrayList<>();
    groups.forEach((name, group) -> {
      List<Double> ratios = group.stream().map(s -> s.mse(Rule.AUTO) / s.mse(Rule.EGU)).toList();
      means.add(geometricMean(ratios, ratio -> ratio));
      System.out.printf(
          "  %-22s %.3f  (%d series, worst %.3f)%n",
          name, means.getLast(), group.size(), Collections.max(ratios));
    });
    System.out.printf("  %-22s %.3f%n", "all five", geometricMean(means, mean -> mean));
  }

  private static void compareWithLastValue(Path nab) throws IOException {
    List<PublicSeries> real = new ArrayList<>();
    try (var files = Files.walk(nab)) {
      for (Path file :
          files.filter(f -> nab.relativize(f).toString().matches("real.*csv")).toList()) {
        double[][] rows = read(file, 1, 1, 2);
        real.add(PublicSeries.of(rows.length, n -> rows[n][0]));
      }
    }
    for (Rule rule : List.of(Rule.AUTO, Rule.EGU)) {
      System.out.printf(
          "MSE of %s over the last value, %d real NAB series: %.3f%n",
          rule.label(), real.size(), geometricMean(real, s -> s.mse(rule) / s.mseOfLastValue()));
    }
  }

  /** An echo of unit power from a white reference, with noise 30 dB below it. */
  private static void cancelEcho(int paths) {
    Random random = new Random(paths);
    int[] delays = random.ints(0, 512).distinct().limit(paths).toArray();
    double[] gains = IntStream.range(0, paths).mapToDouble(i -> random.nextGaussian()).toArray();
    double norm = Math.sqrt(Arrays.stream(gains).map(gain -> gain * gain).sum());
    double[] far = new double[120_000];
    List<Sample> samples = new ArrayList<>();
    for (int n = 0; n < far.length; n++) {
      far[n] = random.nextGaussian();
      double echo = Math.sqrt(1e-3) * random.nextGaussian();
      for (int path = 0; path < paths; path++) {
        echo += n < delays[path] ? 0 : gains[path] / norm * far[n - delays[path]];
      }
      samples.add(Sample.of("c", n, echo).withReference(far[n]));
    }
    for (Rule rule : List.of(Rule.AUTO, Rule.NLMS)) {
      List<Result> results = new PublicSeries(samples).run(rule, 512);
      System.out.printf(
          "Echo with %d paths, %s: -20 dB after %d samples, final MSE %.3f of the noise%n",
          paths,
          rule.label(),
          results.stream().skip(512).filter(r -> r.mse() < 0.01).findFirst().orElseThrow().n(),
          results.stream().skip(80_000).mapToDouble(Result::mse).average().orElseThrow() / 1e-3);
    }
  }

  private static void countFalseAlarms(double correlation) {
    Random random = new Random(1);
    double[] noise = new double[NOISE_SAMPLES];
    for (int n = 1; n < noise.length; n++) {
      noise[n] = correlation * noise[n - 1] + random.nextGaussian();
    }
    List<Result> results =
        PublicSeries.of(noise.length, n -> noise[n]).run(Rule.AUTO, FilterSpec.DEFAULT_TAPS);
    System.out.printf(
        "Alarms in a million samples of Gaussian noise, correlation %.1f: %d%n",
        correlation, results.stream().filter(Result::alarm).count());
  }

  private static void addColumns(
      Map<String, List<PublicSeries>> groups, String name, double[][] rows) {
    for (int column : IntStream.range(0, rows[0].length).toArray()) {
      int[] others = IntStream.range(0, rows[0].length).filter(c -> c != column).toArray();
      groups
          .computeIfAbsent(name + " alone", key -> new ArrayList<>())
          .add(PublicSeries.of(rows.length, n -> rows[n][column]));
      groups
          .computeIfAbsent(name + " with regressors", key -> new ArrayList<>())
          .add(
              PublicSeries.of(
                  rows.length,
                  n -> rows[n][column],
                  n -> Arrays.stream(others).mapToDouble(c -> rows[n][c]).toArray()));
    }
  }

  private static PublicSeries plant(Path data, String name, int inputColumn) throws IOException {
    double[][] rows = read(data.resolve("daisy/" + name + ".dat"), 0, inputColumn, inputColumn + 2);
    return PublicSeries.of(
        rows.length,
        n -> rows[n][1],
        n ->
            IntStream.range(0, PLANT_LAGS)
                .mapToDouble(lag -> rows[Math.max(n - lag, 0)][0])
                .toArray());
  }

  private static double[][] read(Path file, int headerLines, int fromColumn, int toColumn)
      throws IOException {
    String separator = file.toString().endsWith(".dat") ? "\\s+" : "[,;]";
    return Files.readAllLines(file).stream()
        .skip(headerLines)
        .map(line -> Arrays.stream(line.strip().split(separator), fromColumn, toColumn))
        .map(fields -> fields.mapToDouble(Double::parseDouble).toArray())
        .toArray(double[][]::new);
  }

  static <T> double geometricMean(List<T> items, ToDoubleFunction<T> number) {
    return Math.exp(items.stream().mapToDouble(number).map(Math::log).average().orElseThrow());
  }
}
