package io.tapline.forecast;

import io.tapline.range.RangeFactors;
import io.tapline.state.StateReader;
import io.tapline.state.StateWriter;

/**
 * Keeps the ranges of a {@link HorizonBand} at their coverage. It notes those given for 2, 3 and 4
 * times the band's near horizon, and judges each by the sample that is then due.
 */
final class RangeAudit {
  static final int CHECKS = 3;

  private static final double RATE = 0.05;

  final RangeFactors factors;

  private final double near;
  private final double[] lower = new double[CHECKS];
  private final double[] upper = new double[CHECKS];
  private int next = CHECKS;

  RangeAudit(double near, double coverage) {
    this.near = near;
    factors = new RangeFactors(coverage, RATE);
  }

  /** The steps ahead that a check is for. */
  double steps(int check) {
    return (2 + check) * near;
  }

  void note(int check, double centre, double scale) {
    lower[check] = factors.lower(centre, scale);
    upper[check] = factors.upper(centre, scale);
    next = 0;
  }

  /** Takes a value that came so many steps after the ranges were noted. */
  void judge(double age, double value) {
    for (; next < CHECKS && age > steps(next) - 0.5; next++) {
      if (age < steps(next) + near / 2 && upper[next] > lower[next]) {
        factors.learn(value, lower[next], upper[next]);
      }
    }
  }

  void save(StateWriter out) {
    factors.save(out);
    out.writeDoubles(lower);
    out.writeDoubles(upper);
    out.writeByte(next);
  }

  void load(StateReader in) {
    factors.load(in);
    in.readDoubles(lower);
    in.readDoubles(upper);
    next = in.readByte();
  }
}
