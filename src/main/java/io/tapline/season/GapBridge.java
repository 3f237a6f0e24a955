package io.tapline.season;

import io.tapline.filter.fit.PlainRidgeFit;
import io.tapline.state.StateReader;
import io.tapline.state.StateWriter;

/** Corrects a prediction, which is meant for one step ahead, for a sample that is early or late. */
final class GapBridge {
  // See PlainRidgeFit for these four.
  private static final double MEMORY = 1000;
  private static final double RIDGE = 10;
  private static final double NOISE_MEMORY = 200;
  private static final double OUTLIER_SHARE = 0.01;

  /** After so many missing samples, the prediction for one step has no more say. */
  private static final double FADE_STEPS = 3;

  /** After this part of the main period, the level counts as much as the remainder's own path. */
  private static final double LEVEL_AFTER = 0.05;

  /** The latest slope is carried on for at most so many steps. */
  private static final double MAX_SLOPE_STEPS = 8;

  private final PlainRidgeFit fit = new PlainRidgeFit(4, OUTLIER_SHARE);
  private final SeasonalCurve curve;
  private final NextValueFit next;
  private double slope;
  private double uncorrected;

  GapBridge(SeasonalCurve curve, NextValueFit next) {
    this.curve = curve;
    this.next = next;
  }

  /**
   * Predicts a sample that comes so many steps after the last value.
   *
   * @param period the samples in the main period
   */
  double predict(double oneStep, double filter, double last, double steps, double period) {
    uncorrected = oneStep;
    if (steps > 1) {
      int reach = (int) Math.min(SeasonalModel.PATH_STEPS, steps + 0.5);
      double rolled = next.roll(reach)[reach];
      double toLevel = steps / (steps + LEVEL_AFTER * period);
      double across = curve.value() + rolled + toLevel * (curve.level() - rolled);
      uncorrected += Math.min(1, (steps - 1) / FADE_STEPS) * (across - oneStep);
    }
    fit.set(1, uncorrected - filter);
    fit.set(2, uncorrected - last);
    fit.set(3, Math.min(steps, MAX_SLOPE_STEPS) * slope);
    fit.set(4, curve.change());
    return uncorrected + fit.estimate();
  }

  /** Takes the value that it has just predicted. */
  void learn(double value) {
    fit.learn(value - uncorrected, MEMORY, NOISE_MEMORY, RIDGE);
  }

  /** Takes the remainder's change at every sample. */
  void note(double change, double steps) {
    slope = steps > 1 ? change / steps : change;
  }

  void save(StateWriter out) {
    fit.write(out);
    out.writeDouble(slope);
  }

  void load(StateReader in) {
    fit.read(in);
    slope = in.readDouble();
  }
}
