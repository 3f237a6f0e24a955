package io.tapline.season;

import static io.tapline.kernel.RobustScale.clip;
import static io.tapline.kernel.RobustScale.follow;

import io.tapline.state.StateReader;
import io.tapline.state.StateWriter;

/**
 * Predicts a prediction's error from a long run of its earlier errors. That catches what rings on
 * beyond the filter's taps and is too unsteady for a profile, such as a bearing's vibration. Errors
 * are nearly white, so plain LMS learns them quickly.
 */
final class Reverberation {
  private static final int LAGS = 160;

  /** The step starts here, halves within the first so many samples, and ends at the least. */
  private static final double FIRST_STEP = 0.5;

  private static final double SETTLING = 1000;
  private static final double LEAST_STEP = 0.02;

  private static final double SCALE_MEMORY = 500;

  /** An error counts for at most so many times their root mean square. */
  private static final double MAX_ERROR = 6;

  /** The output is used by the share that has done best over so many samples. */
  private static final double SHARE_MEMORY = 300;

  /** Anything smaller would soon be denormal as a float, which is slow. */
  private static final double NEGLIGIBLE = 1e-9;

  /** Newest first, in units of their scale, so that floats hold them. */
  private final float[] errors = new float[LAGS];

  private final float[] weights = new float[LAGS];
  private double meanSquare;
  private double agreement;
  private double energy;
  private double output;

  /** What to add to the next prediction. */
  double predict() {
    float first = 0;
    float second = 0;
    for (int i = 0; i < LAGS; i += 4) {
      first += weights[i] * errors[i] + weights[i + 1] * errors[i + 1];
      second += weights[i + 2] * errors[i + 2] + weights[i + 3] * errors[i + 3];
    }
    output = first + second;
    double share = agreement > energy ? 1 : agreement > 0 ? agreement / energy : 0;
    return share * output * Math.sqrt(meanSquare);
  }

  /** Takes the error that the prediction had before that was added. */
  void learn(double error, int count, boolean adapts) {
    double scale = Math.sqrt(meanSquare);
    double tamed = scale > 0 ? clip(error, MAX_ERROR * scale) : error;
    meanSquare = follow(meanSquare, tamed * tamed, count, SCALE_MEMORY);
    double unit = scale > 0 && Math.abs(tamed) > NEGLIGIBLE * scale ? tamed / scale : 0;
    if (adapts) {
      agreement = follow(agreement, unit * output, SHARE_MEMORY);
      energy = follow(energy, output * output, SHARE_MEMORY);
      double step = Math.max(LEAST_STEP, FIRST_STEP * SETTLING / (SETTLING + count));
      float gain = (float) (step * clip(unit - output, MAX_ERROR) / LAGS);
      for (int i = 0; i < LAGS; i++) {
        weights[i] += gain * errors[i];
      }
    }
    System.arraycopy(errors, 0, errors, 1, LAGS - 1);
    errors[0] = (float) unit;
  }

  void save(StateWriter out) {
    out.writeFloats(errors);
    out.writeFloats(weights);
    out.writeDouble(meanSquare);
    out.writeDouble(agreement);
    out.writeDouble(energy);
  }

  void load(StateReader in) {
    in.readFloats(errors);
    in.readFloats(weights);
    meanSquare = in.readDouble();
    agreement = in.readDouble();
    energy = in.readDouble();
  }
}
