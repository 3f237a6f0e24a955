package io.tapline.bench.accuracy;

import io.tapline.channel.Channel;
import io.tapline.channel.Forecast;
import io.tapline.channel.Model;
import io.tapline.channel.Result;
import io.tapline.channel.Sample;
import io.tapline.config.Models;
import java.util.Locale;

/**
 * How a model did on one series.
 *
 * @param error one step ahead the MSE; further ahead the mean absolute error over seasonal naive's
 * @param coverage the share of values within their range
 * @param bytes the most state that the channel had at the end of any hundred samples
 */
record SeriesScore(double error, double coverage, int bytes) {
  private static final int ORIGINS = 192;

  /** Origins at multiples of this fall on every time of day. */
  private static final double GOLDEN_RATIO = 0.6180339887498949;

  /** Over the last three quarters. */
  static SeriesScore ofOneStep(TimedSeries series, Model model) {
    Channel channel = new Channel(model);
    int first = Math.max(100, series.size() / 4);
    double squares = 0;
    double covered = 0;
    int bytes = 0;
    for (int i = 0; i < series.size(); i++) {
      Result result = (Result) channel.process(sample(series, i));
      if (i >= first) {
        squares += result.residual() * result.residual();
        covered += result.lower() <= result.value() && result.value() <= result.upper() ? 1 : 0;
      }
      bytes = i % 100 == 0 ? Math.max(bytes, channel.save().length) : bytes;
    }
    return new SeriesScore(
        squares / (series.size() - first), covered / (series.size() - first), bytes);
  }

  /** From 192 origins in the second half, each to every sample within the horizon. */
  static SeriesScore ofForecasts(SeasonalNaive naive) {
    TimedSeries series = naive.series();
    long[] times = series.times();
    double reach = (naive.horizon() + 0.5) * naive.step();
    String settings =
        String.format(
            Locale.ROOT, "forecast: {horizon: %.3fs, every: 1000000}", reach / 1000 + 0.001);
    Channel channel = new Channel(Models.parse(settings).forChannel(""));
    int[] visits = origins(naive);
    double errors = 0;
    double naiveErrors = 0;
    double covered = 0;
    double count = 0;
    for (int origin = 0; origin < series.size(); origin++) {
      channel.process(sample(series, origin));
      if (visits[origin] == 0) {
        continue;
      }
      Forecast ahead = channel.forecast("").orElseThrow();
      for (int i = origin + 1; i < times.length && times[i] - times[origin] < reach; i++) {
        double value = series.values()[i];
        double place = (times[i] - ahead.time()) / ahead.step() - 1;
        errors += visits[origin] * Math.abs(value - at(ahead.values(), place));
        naiveErrors += visits[origin] * Math.abs(value - naive.forecast(origin, times[i]));
        boolean within = at(ahead.lower(), place) <= value && value <= at(ahead.upper(), place);
        covered += within ? visits[origin] : 0;
        count += visits[origin];
      }
    }
    return new SeriesScore(errors / naiveErrors, covered / count, channel.save().length);
  }

  /** For each sample, how often it is an origin. */
  private static int[] origins(SeasonalNaive naive) {
    TimedSeries series = naive.series();
    int half = series.size() / 2;
    int last = series.latestAt(series.times()[series.size() - 1] - naive.horizon() * naive.step());
    int[] visits = new int[series.size()];
    for (int i = 1; i <= ORIGINS; i++) {
      visits[(int) (half + (last - half) * (i * GOLDEN_RATIO % 1))]++;
    }
    return visits;
  }

  /** Straight between the entries, for a sample that falls between two. */
  private static double at(double[] entries, double place) {
    double within = Math.max(0, Math.min(entries.length - 1, place));
    int before = (int) within;
    double after = entries[Math.min(before + 1, entries.length - 1)];
    return entries[before] + (within - before) * (after - entries[before]);
  }

  private static Sample sample(TimedSeries series, int index) {
    return Sample.of("", series.times()[index], series.values()[index]);
  }
}
