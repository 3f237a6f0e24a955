package io.tapline.season;

import static io.tapline.kernel.RobustScale.clamp;
import static io.tapline.kernel.RobustScale.follow;
import static io.tapline.kernel.SelfTuningKernel.TINY;

import io.tapline.state.StateReader;
import io.tapline.state.StateWriter;

/**
 * Blends the seasonal prediction into the filter's, by the share that has lately done best, and
 * keeps the score by which the seasons are held or dropped.
 */
final class Gate {
  /** The share follows so many samples, each weighed as a fit weighs it. */
  private static final double MEMORY = 300;

  private static final double NOISE_MEMORY = 200;
  private static final double OUTLIER_SHARE = 0.01;

  /** One huge error must not make all later ones look like nothing. */
  private static final double MAX_SQUARE = 100;

  /** The share halves at each poor sample while errors over this many are twice the filter's. */
  private static final double RECENT = 32;

  private static final double POOR_RATIO = 2;

  /** The seasons must take away at least 1% of the filter's loss. */
  private static final double WORTHWHILE = 0.99;

  /** An error this many times the recent peak is a jump, which is left to the filter's guard. */
  private static final double JUMP_RATIO = 6;

  private static final double PEAK_DECAY = 0.999;
  private static final int SHUT_FOR = 10;
  private static final int WARM_UP = 16;

  private double agreement;
  private double energy;
  private double noise;
  private double recentError;
  private double recentFilterError;
  private double loss;
  private double filterLoss;
  private double peak;
  private int shut;

  /** Whether a recent jump leaves the prediction to the filter. */
  boolean isShut() {
    return shut > 0;
  }

  double blend(double filter, double seasonal) {
    return energy > 0 ? filter + clamp(agreement / energy, 0, 1) * (seasonal - filter) : filter;
  }

  /** Looks out for jumps, and says whether the sample is clear of them. */
  boolean admits(double filterError, double error, int count) {
    if (shut > 0) {
      shut--;
      return false;
    }
    double size = Math.abs(filterError);
    if (count > WARM_UP && peak > 0 && Math.min(size, Math.abs(error)) > JUMP_RATIO * peak) {
      shut = SHUT_FOR;
      peak *= 2;
      return false;
    }
    if (size > 0) {
      peak = Math.max(size, PEAK_DECAY * peak);
    }
    return true;
  }

  /**
   * Scores a sample.
   *
   * @param error of the final prediction
   * @param lead the seasonal prediction less the filter's
   * @param gap whether the seasonal prediction was not meant for such a sample
   */
  void learn(double filterError, double error, double lead, boolean gap, int count) {
    recentError = follow(recentError, Math.abs(error), RECENT);
    recentFilterError = follow(recentFilterError, Math.abs(filterError), RECENT);
    if (recentError > POOR_RATIO * recentFilterError && Math.abs(error) > Math.abs(filterError)) {
      agreement /= 2;
    }
    double square = error * error;
    boolean outlier = count > WARM_UP && noise > 0 && square > MAX_SQUARE * noise;
    noise = follow(noise, outlier ? MAX_SQUARE * noise : square, count, NOISE_MEMORY);
    double variance = noise + OUTLIER_SHARE * (filterError * filterError + lead * lead);
    if (variance > TINY) {
      double weight = 1 / variance;
      loss += square * weight;
      filterLoss += filterError * filterError * weight;
      if (!gap) {
        agreement = follow(agreement, lead * filterError * weight, MEMORY);
        energy = follow(energy, lead * lead * weight, MEMORY);
      }
    }
  }

  /** Says whether the seasons have paid, and halves the weight of all losses so far. */
  boolean review() {
    loss /= 2;
    filterLoss /= 2;
    return loss < WORTHWHILE * filterLoss;
  }

  void save(StateWriter out) {
    out.writeDouble(agreement);
    out.writeDouble(energy);
    out.writeDouble(noise);
    out.writeDouble(recentError);
    out.writeDouble(recentFilterError);
    out.writeDouble(loss);
    out.writeDouble(filterLoss);
    out.writeDouble(peak);
    out.writeByte(shut);
  }

  void load(StateReader in) {
    agreement = in.readDouble();
    energy = in.readDouble();
    noise = in.readDouble();
    recentError = in.readDouble();
    recentFilterError = in.readDouble();
    loss = in.readDouble();
    filterLoss = in.readDouble();
    peak = in.readDouble();
    shut = in.readByte();
  }
}
