package io.tapline.group;

import static io.tapline.kernel.RobustScale.clamp;
import static io.tapline.kernel.RobustScale.clip;

import io.tapline.state.StateReader;
import io.tapline.state.StateWriter;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Predicts a member that is too slow or too new for the joint model, from the others in the frames
 * that it is in. It is an NLMS filter, which needs only one weight for each of them. Its inputs are
 * whitened by the joint model, so that it learns in few reports.
 */
final class SideFit {
  /** The first reports only find a level that is not wild. */
  private static final int SETTLING = 4;

  /** After so many its level and spread are good enough for others to lean on. */
  private static final int STEADY = 8;

  /** After so many it gives residuals. */
  private static final int FITTED = 16;

  /** The means cover the latest third of the reports, so that early errors fade, up to this. */
  private static final int MAX_SPAN = 1000;

  /** Nothing teaches more than an error of so many deviations. */
  private static final double TAME = 5;

  /** It leans on another of its kind that is in more than this share of its frames. */
  private static final double TOGETHER = 0.6;

  private static final double TOGETHER_SPAN = 32;

  // By member.
  private double[] weights;
  private double[] together;

  private double intercept;
  private int count;
  private double mean;
  private double variance;
  private double errorVariance;

  /** The mean product of an error and the one before it. */
  private double errorEcho;

  private double lastError;

  SideFit(int members) {
    weights = new double[members];
    together = new double[members];
  }

  void addMember() {
    weights = Arrays.copyOf(weights, weights.length + 1);
    together = Arrays.copyOf(together, together.length + 1);
  }

  void removeMember(int member) {
    if (weights[member] != 0) {
      restart();
    }
    weights = Matrices.without(weights, member);
    together = Matrices.without(together, member);
  }

  /** Forgets all, and gives no residuals until it has learned again. */
  void restart() {
    Arrays.fill(weights, 0);
    count = 0;
  }

  /**
   * Leaves the residuals of a member that is in this frame on the table.
   *
   * @param fits each member's, or null for those of the joint model
   */
  void judge(
      int member, Sensor sensor, JointModel model, List<@Nullable SideFit> fits, Worktable table) {
    double error = error(member, model, fits, table);
    double expected = errorVariance + floor(sensor);
    if (count < FITTED || !(doubt(model, fits, table) <= expected) || !Double.isFinite(error)) {
      return;
    }
    double echo = echo(sensor);
    double fresh = Math.max(errorVariance * (1 - echo * echo), 0) + floor(sensor);
    table.givenAll[member] = (error - echo * lastError) / Math.sqrt(fresh);
    table.trustGivenAll[member] = 1;
    table.givenOthers[member] = error / Math.sqrt(expected);
    table.trustGivenOthers[member] = Evidence.lasting(0) / Evidence.lasting(echo);
  }

  /** The share of an error that is still there in the next. */
  double echo(Sensor sensor) {
    return clamp(errorEcho / (errorVariance + floor(sensor)), 0, 1);
  }

  /** Comes after all members have been judged. */
  void follow(
      int member,
      Sensor sensor,
      JointModel model,
      List<@Nullable SideFit> fits,
      boolean learn,
      Worktable table) {
    double value = table.values[member];
    if (learn && count < SETTLING) {
      settle(value);
      return;
    }
    double expected = errorVariance + floor(sensor);
    if (learn && !choosePartners(member, fits, expected, table)) {
      restart();
      return;
    }
    double error = error(member, model, fits, table);
    if (!Double.isFinite(error) || (count >= FITTED && doubt(model, fits, table) > expected)) {
      return;
    }
    if (learn) {
      count = Math.min(count + 1, 3 * MAX_SPAN);
      double span = 1 + (count - SETTLING) / 3.0;
      double bound = TAME * Math.sqrt(count < FITTED ? expected + variance : expected);
      double tame = clip(error, Math.min(bound, Sensor.MAX_VALUE));
      adapt(tame, span, model, fits, table);
      errorVariance += (tame * tame - errorVariance) / span;
      errorEcho += (tame * clip(lastError, bound) - errorEcho) / span;
      double deviation = clip(value - mean, TAME * Math.sqrt(variance + floor(sensor)));
      mean += deviation / span;
      variance += (deviation * deviation - variance) / span;
    }
    lastError = error;
  }

  long footprint() {
    return 110 + 2L * Double.BYTES * weights.length;
  }

  void save(StateWriter out) {
    out.writeDoubles(weights);
    out.writeDoubles(together);
    out.writeInt(count);
    out.writeDoubles(new double[] {intercept, mean, variance, errorVariance, errorEcho, lastError});
  }

  void load(StateReader in) {
    in.readDoubles(weights);
    in.readDoubles(together);
    count = in.readInt();
    intercept = in.readDouble();
    mean = in.readDouble();
    variance = in.readDouble();
    errorVariance = in.readDouble();
    errorEcho = in.readDouble();
    lastError = in.readDouble();
  }

  /** Starts from the closest two reports in a row, since neither of those is wild. */
  private void settle(double value) {
    double change = value - intercept;
    if (count == 1 || change * change < variance) {
      mean = value;
      variance = change * change;
    }
    intercept = ++count < SETTLING ? value : mean;
    errorVariance = variance;
    errorEcho = 0;
    lastError = 0;
  }

  private double floor(Sensor sensor) {
    double step = sensor.resolution();
    return JointModel.LEVEL_RIDGE * variance + JointModel.ROUNDING * step * step;
  }

  /** False if it has lost a partner that it cannot do without. */
  private boolean choosePartners(
      int member, List<@Nullable SideFit> fits, double expected, Worktable table) {
    for (int other = 0; other < weights.length; other++) {
      SideFit fit = fits.get(other);
      boolean present = other != member && !Double.isNaN(table.values[other]);
      double share = 1 / Math.min(count - SETTLING + 1, TOGETHER_SPAN);
      together[other] += ((present ? 1 : 1e-9) - together[other]) * share;
      if (fit != null && weights[other] != 0 && !leansOn(other, fit)) {
        if (fit.count < STEADY || weights[other] * fit.variance * weights[other] > expected) {
          return false;
        }
        intercept += weights[other] * fit.mean;
        weights[other] = 0;
      }
    }
    return true;
  }

  private boolean leansOn(int other, SideFit fit) {
    return together[other] > TOGETHER && fit.count >= STEADY && fit.variance > 0;
  }

  private double error(
      int member, JointModel model, List<@Nullable SideFit> fits, Worktable table) {
    double error = table.values[member] - intercept;
    for (int other = 0, place = 0; other < weights.length; other++) {
      SideFit fit = fits.get(other);
      double value = table.values[other];
      if (Double.isNaN(value)) {
        value =
            fit != null ? fit.mean : model.centre(place) + table.levels[place] * model.unit(place);
      }
      place += fit == null ? 1 : 0;
      error -= weights[other] * value;
    }
    return error;
  }

  /** The variance that missing members add to the error. */
  private double doubt(JointModel model, List<@Nullable SideFit> fits, Worktable table) {
    double spread = 0;
    for (int other = 0, place = 0; other < weights.length; other++) {
      SideFit fit = fits.get(other);
      if (fit == null) {
        table.weights[place] = weights[other] * model.unit(place);
        place++;
      } else if (weights[other] != 0 && fit.count < STEADY) {
        return Double.POSITIVE_INFINITY;
      } else if (Double.isNaN(table.values[other])) {
        spread += Math.abs(weights[other]) * Math.sqrt(fit.variance);
      }
    }
    return spread * spread + model.doubt(table.weights, table);
  }

  private void adapt(
      double error, double span, JointModel model, List<@Nullable SideFit> fits, Worktable table) {
    double[] direction = table.errors;
    double energy = 0;
    double atCentre = 0;
    for (int other = 0, place = 0; other < weights.length; other++) {
      SideFit fit = fits.get(other);
      direction[other] = 0;
      if (fit == null) {
        direction[other] = table.whitened[place] / model.unit(place);
        energy += table.whitened[place] * table.levels[place];
        atCentre += direction[other] * model.centre(place);
        place++;
      } else if (leansOn(other, fit) && !Double.isNaN(table.values[other])) {
        double deviation = table.values[other] - fit.mean;
        direction[other] = deviation / fit.variance;
        energy += direction[other] * deviation;
        atCentre += direction[other] * fit.mean;
      }
    }
    double step = error / (energy + span);
    if (Double.isFinite(energy + atCentre)) {
      Matrices.subtract(weights, -step, direction, weights.length);
      intercept += step * (1 - atCentre);
    }
  }
}
