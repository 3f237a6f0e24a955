package io.tapline.lab.tune;

import io.tapline.filter.Shape;
import java.util.Arrays;
import java.util.stream.IntStream;

/**
 * How unevenly an input's power is spread over time. The theory sets a step by the mean power, but
 * a filter is stable only if its step also suits the loudest stretch.
 *
 * @param ratio the power in the loudest stretch over the mean power
 */
record Burstiness(double ratio) {
  /** A shorter stretch is over before a filter can run away in it. */
  private static final int MIN_STRETCH = 32;

  /** Steady noise reaches about this ratio by chance, and the theory holds for it. */
  private static final double STEADY_RATIO = 4;

  /**
   * The most that eta Tr(JR) may be in the loudest stretch. Filters run away as it nears 1, so this
   * leaves room for another recording whose loudest stretch is louder.
   */
  private static final double LOUDEST_LOAD = 0.2;

  static Burstiness of(RecordedChannel series, int taps) {
    double[] powers = new double[series.size()];
    Arrays.setAll(powers, i -> power(series, i));
    boolean isDelayLine = series.shape.kind() != Shape.Kind.REGRESSORS;
    int stretch = Math.max(MIN_STRETCH, isDelayLine ? taps : 1);
    double sum = 0;
    double loudest = 0;
    for (int i = 0; i < powers.length; i++) {
      sum += powers[i] - (i < stretch ? 0 : powers[i - stretch]);
      loudest = Math.max(loudest, sum);
    }
    return new Burstiness(loudest / stretch / Arrays.stream(powers).average().orElseThrow());
  }

  /** The largest misadjustment that a constant step may be set for. */
  double safeMisadjustment() {
    // With a load of eta Tr(JR) on average, the misadjustment is load / (1 - load).
    return ratio > STEADY_RATIO ? LOUDEST_LOAD / (ratio - LOUDEST_LOAD) : Double.POSITIVE_INFINITY;
  }

  private static double power(RecordedChannel series, int index) {
    if (series.shape.kind() == Shape.Kind.OWN_PAST) {
      return series.value(index) * series.value(index);
    }
    return IntStream.range(0, series.shape.width())
        .mapToDouble(entry -> series.x(index, entry) * series.x(index, entry))
        .sum();
  }
}
