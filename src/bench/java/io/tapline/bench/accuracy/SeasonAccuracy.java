package io.tapline.bench.accuracy;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toList;

import io.tapline.channel.Model;
import io.tapline.config.Models;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.TreeMap;

/** Prints the table of docs/seasons.md: one step and forecasts, on series with a clock. */
final class SeasonAccuracy {
  private static final Model WITHOUT_SEASONS = Models.parse("seasons: false").forChannel("");

  private record Scores(String group, double ratio, SeriesScore oneStep, SeriesScore ahead) {}

  private SeasonAccuracy() {}

  /** The series on which the constants were chosen. */
  static List<TimedSeries> read(Path data) throws IOException {
    List<TimedSeries> all = new ArrayList<>(TimedSeries.read(data.resolve("ett/ETTh1.csv")));
    all.addAll(readAll(data.resolve("series")));
    return all;
  }

  static List<TimedSeries> heldOut(Path data) throws IOException {
    List<String> seen = read(data).stream().map(TimedSeries::name).toList();
    return readAll(data.resolve("nab/data")).stream()
        .filter(series -> series.group().startsWith("real") && !seen.contains(series.name()))
        .toList();
  }

  private static List<TimedSeries> readAll(Path folder) throws IOException {
    List<TimedSeries> all = new ArrayList<>();
    try (var files = Files.walk(folder)) {
      for (Path file : files.filter(f -> f.toString().endsWith(".csv")).sorted().toList()) {
        all.addAll(TimedSeries.read(file));
      }
    }
    return all;
  }

  static void print(Path data) throws IOException {
    List<Scores> all = read(data).stream().map(SeasonAccuracy::score).toList();
    System.out.println(
        "| Group | Series | MSE over `seasons: false` | Worst | Coverage | Forecast error over seasonal naive | Forecast coverage |");
    System.out.println("|---|--:|--:|--:|--:|--:|--:|");
    all.stream()
        .collect(groupingBy(Scores::group, TreeMap::new, toList()))
        .forEach(SeasonAccuracy::print);
    print("All", all);
    print(
        "Held out: NAB's other real series",
        heldOut(data).stream().map(SeasonAccuracy::score).toList());
    var bytes = all.stream().mapToInt(scores -> scores.oneStep.bytes()).summaryStatistics();
    System.out.printf(
        "State: %d to %d bytes, and up to %d with forecasts%n",
        bytes.getMin(),
        bytes.getMax(),
        all.stream().mapToInt(scores -> scores.ahead.bytes()).max().orElseThrow());
  }

  private static Scores score(TimedSeries series) {
    SeriesScore oneStep = SeriesScore.ofOneStep(series, Model.DEFAULT);
    return new Scores(
        series.group(),
        oneStep.error() / SeriesScore.ofOneStep(series, WITHOUT_SEASONS).error(),
        oneStep,
        SeriesScore.ofForecasts(SeasonalNaive.of(series)));
  }

  private static void print(String name, List<Scores> group) {
    DoubleSummaryStatistics coverage =
        group.stream().mapToDouble(scores -> scores.oneStep.coverage()).summaryStatistics();
    System.out.printf(
        "| %s | %d | %.3f | %.3f | %.3f to %.3f | %.3f | %.3f |%n",
        name,
        group.size(),
        Accuracy.geometricMean(group, Scores::ratio),
        group.stream().mapToDouble(Scores::ratio).max().orElseThrow(),
        coverage.getMin(),
        coverage.getMax(),
        Accuracy.geometricMean(group, scores -> scores.ahead.error()),
        group.stream().mapToDouble(scores -> scores.ahead.coverage()).average().orElseThrow());
  }
}
