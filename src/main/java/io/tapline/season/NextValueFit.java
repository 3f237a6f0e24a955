package io.tapline.season;

import static io.tapline.kernel.RobustScale.clip;

import io.tapline.filter.fit.PlainRidgeFit;
import io.tapline.state.StateReader;
import io.tapline.state.StateWriter;

/** Predicts the remainder's next change from its own past and from how the season changes. */
final class NextValueFit {
  // See PlainRidgeFit for these four.
  private static final double MEMORY = 2000;
  private static final double RIDGE = 3;
  private static final double NOISE_MEMORY = 200;
  private static final double OUTLIER_SHARE = 0.003;

  /** The most by which the season is taken to grow with the level. */
  private static final double MAX_GROWTH = 3;

  private static final int FEATURES = Remainder.FEATURES + SeasonalCurve.PARTS + 2;

  private final PlainRidgeFit fit = new PlainRidgeFit(FEATURES, OUTLIER_SHARE);
  private final SeasonalCurve curve;
  private final Remainder remainder;

  NextValueFit(SeasonalCurve curve, Remainder remainder) {
    this.curve = curve;
    this.remainder = remainder;
  }

  /** The value of the sample that the curve has moved to. */
  double predict() {
    if (remainder.isStepping()) {
      return curve.value() + remainder.latest();
    }
    int entry = 1;
    for (int i = 0; i < Remainder.FEATURES; i++) {
      fit.set(entry++, remainder.feature(i));
    }
    for (int part = 0; part < SeasonalCurve.PARTS; part++) {
      fit.set(entry++, curve.change(part));
    }
    // These two let a season grow with the level, as demand's does.
    double deviation = remainder.latest() - curve.level();
    double perSwing = curve.swing() > 0 ? 1 / curve.swing() : 0;
    fit.set(entry++, curve.change() * clip(deviation * perSwing, MAX_GROWTH));
    fit.set(entry, deviation * clip(curve.value() * perSwing, MAX_GROWTH));
    return curve.value() + remainder.latest() + fit.estimate();
  }

  /** Takes the value that was just predicted, before the remainder does. */
  void learn(double value) {
    if (!remainder.isStepping()) {
      fit.learn(value - curve.value() - remainder.latest(), MEMORY, NOISE_MEMORY, RIDGE);
    }
  }

  /** The remainder from now to so many steps ahead, found by feeding the fit its own output. */
  double[] roll(int steps) {
    Remainder ahead = remainder.copy();
    double[] path = new double[steps + 1];
    path[0] = ahead.latest();
    for (int step = 1; step <= steps; step++) {
      double change = 0;
      for (int i = 0; i < Remainder.FEATURES; i++) {
        change += fit.weight(i + 1) * ahead.feature(i);
      }
      ahead.guess(change);
      path[step] = ahead.latest();
    }
    return path;
  }

  void save(StateWriter out) {
    fit.write(out);
  }

  void load(StateReader in) {
    fit.read(in);
  }
}
