package io.tapline.range;

import java.util.stream.DoubleStream;

/**
 * Rounds a range's ends outwards, each by under a hundredth of its width. The digits that go mean
 * nothing, and would make a result a third longer.
 */
public final class Rounding {
  /** All that are exact as doubles. */
  private static final double[] POWERS_OF_TEN =
      DoubleStream.iterate(1, power -> 10 * power).limit(23).toArray();

  private Rounding() {}

  public static double down(double end, double width) {
    // The factor is log10(2) in 20 bits.
    int decimals = 2 - ((Math.getExponent(width) * 315_653) >> 20);
    if (Math.abs(decimals) >= POWERS_OF_TEN.length) {
      return end;
    }
    double power = POWERS_OF_TEN[Math.abs(decimals)];
    double rounded =
        decimals > 0 ? Math.floor(end * power) / power : Math.floor(end / power) * power;
    return rounded <= end ? rounded : end;
  }

  public static double up(double end, double width) {
    return 0 - down(-end, width);
  }
}
