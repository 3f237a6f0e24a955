package io.tapline.bench.accuracy;

import java.util.Arrays;
import java.util.stream.IntStream;

/**
 * The yardstick of forecasts: the latest known value that lies a whole number of periods back. It
 * is told the period, which Tapline is not.
 *
 * @param series what it forecasts
 * @param step the median interval, in milliseconds
 * @param period in steps; 1 for none
 * @param horizon how many steps ahead forecasts are scored: a day, and at least 48; 14 if daily
 */
record SeasonalNaive(TimedSeries series, double step, int period, int horizon) {
  private static final double DAY = 86_400_000;
  private static final int LEAST_HORIZON = 48;

  static SeasonalNaive of(TimedSeries series) {
    long[] times = series.times();
    long[] intervals =
        IntStream.range(1, times.length).mapToLong(i -> times[i] - times[i - 1]).sorted().toArray();
    double step = (intervals[(intervals.length - 1) / 2] + intervals[intervals.length / 2]) / 2.0;
    if (step >= DAY) {
      return new SeasonalNaive(series, step, 7, 14);
    }
    if ((double) (times[times.length - 1] - times[0]) >= 3 * DAY) {
      int day = (int) Math.rint(DAY / step);
      return new SeasonalNaive(series, step, day, Math.max(day, LEAST_HORIZON));
    }
    return new SeasonalNaive(series, step, periodOf(series.values()), LEAST_HORIZON);
  }

  double forecast(int origin, long time) {
    double length = period * step;
    double back = Math.max(1, Math.ceil((time - series.times()[origin] - step / 2) / length));
    int index = Math.min(series.latestAt(time - back * length + step / 2), origin);
    return series.values()[index < 0 || period == 1 ? origin : index];
  }

  /** The lag of the highest autocorrelation after its first fall below 0, if that is over 0.3. */
  private static int periodOf(double[] values) {
    double mean = Arrays.stream(values).average().orElseThrow();
    double[] products = new double[values.length / 8];
    for (int lag = 0; lag < products.length; lag++) {
      for (int i = lag; i < values.length; i++) {
        products[lag] += (values[i] - mean) * (values[i - lag] - mean);
      }
    }
    int best =
        IntStream.range(0, products.length)
            .dropWhile(lag -> products[lag] >= 0)
            .reduce((first, second) -> products[second] > products[first] ? second : first)
            .orElse(1);
    return products[best] > 0.3 * products[0] ? best : 1;
  }
}
