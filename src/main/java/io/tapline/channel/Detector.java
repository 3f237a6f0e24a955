package io.tapline.channel;

import io.tapline.filter.StateReader;
import io.tapline.filter.StateWriter;

/** Scores residuals and decides when to alarm. */
final class Detector {
  private final double sensitivity;
  private double score;

  Detector(double sensitivity) {
    this.sensitivity = sensitivity;
  }

  /** Takes one sample's outcome and says whether an unusual episode starts with it. */
  boolean update(double value, double residual) {
    score = Math.min(Math.abs(residual), Math.abs(value));
    return score * sensitivity > 1e9;
  }

  /** The score of the latest residual. */
  double score() {
    return score;
  }

  void save(StateWriter out) {
    out.writeDouble(score);
  }

  void load(StateReader in) {
    score = in.readDouble();
  }
}
