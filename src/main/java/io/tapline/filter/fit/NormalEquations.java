package io.tapline.filter.fit;

import static io.tapline.kernel.RobustScale.clip;
import static io.tapline.kernel.SelfTuningKernel.SCALE_CLIP;
import static io.tapline.kernel.SelfTuningKernel.TINY;

import io.tapline.kernel.SelfTuningKernel;
import io.tapline.state.StateReader;
import io.tapline.state.StateWriter;
import java.util.Arrays;

/**
 * A running mean of the products of a target and its features, and the weights that solve it.
 * Unlike the inverse that RLS keeps, such a mean cannot wind up or lose definiteness, and it can be
 * regularised afresh at each solution. Entry 0 is the target, and the features count from 1.
 */
public abstract class NormalEquations {
  /** Beyond any difference of two values, and has a finite square. */
  private static final double MAX_ERROR = 1e110;

  /** The count of entries, the target's included. */
  protected final int size;

  /** The sum of the samples' inverse variances. */
  protected double precision;

  protected double noise;

  private final int stride;

  /** The lower triangle of the mean products, then the present entries, then the weights. */
  private final double[] state;

  private final int entriesFrom;
  private final int weightsFrom;
  private double output;

  protected NormalEquations(int features) {
    size = 1 + features;
    stride = SelfTuningKernel.padded(size);
    entriesFrom = size * stride;
    weightsFrom = entriesFrom + stride;
    state = new double[weightsFrom + stride];
  }

  /** Gives the present sample's feature. */
  public final void set(int entry, double feature) {
    state[entriesFrom + entry] = feature;
  }

  /** The weighted sum of the present features. */
  public final double estimate() {
    output = SelfTuningKernel.dot(state, entriesFrom, state, weightsFrom, stride);
    return output;
  }

  public final double weight(int entry) {
    return state[weightsFrom + entry];
  }

  /** What to add to a feature's mean square, to hold its weight near 0. */
  protected abstract double ridge(int entry);

  protected final double meanSquare(int entry) {
    return state[entry * stride + entry];
  }

  /** The square of the latest estimate's error. */
  protected final double squaredError(double target) {
    double error = clip(target - output, MAX_ERROR);
    return error * error;
  }

  /**
   * Takes in the sample just estimated, and gives its share in the means: the less, the noisier.
   *
   * @param memory how many samples the means cover
   * @param noiseMemory how many the estimate of the noise covers
   * @param outlierShare a sample's variance is the noise plus this much of its squared error, as in
   *     Student's t
   */
  protected final double add(
      double target,
      double memory,
      double noiseMemory,
      double outlierShare,
      SelfTuningKernel kernel) {
    double square = squaredError(target);
    noise = noise > 0 ? noise + (clip(square, SCALE_CLIP * noise) - noise) / noiseMemory : square;
    noise = Math.max(noise, TINY);
    double weight = 1 / (noise + outlierShare * square);
    // A quieter past must not outweigh the present, or a change would take ages to learn.
    precision = Math.min((1 - 1 / memory) * precision, memory / noise) + weight;
    double share = weight / precision;
    state[entriesFrom] = target;
    kernel.addOuterProduct(state, stride, size, 1 - share, share, state, entriesFrom);
    return share;
  }

  /**
   * Eliminates the features from the last to the first, and substitutes back.
   *
   * @param shrinkage each decorrelated weight shrinks by t^2 / (t^2 + this), t being its
   *     t-statistic; above 0
   */
  protected final void solve(double shrinkage, SelfTuningKernel kernel) {
    forgetIdleEntries();
    double[] matrix = kernel.spare(entriesFrom);
    System.arraycopy(state, 0, matrix, 0, entriesFrom);
    for (int entry = 1; entry < size; entry++) {
      matrix[entry * stride + entry] += ridge(entry);
    }
    for (int entry = size - 1; entry > 0; entry--) {
      int row = entry * stride;
      double inverse = matrix[row + entry] > 0 ? 1 / matrix[row + entry] : 0;
      matrix[row + entry] = inverse;
      kernel.addOuterProduct(matrix, stride, entry, 1, -inverse, matrix, row);
    }
    for (int entry = 1; entry < size; entry++) {
      int row = entry * stride;
      double inverse = matrix[row + entry];
      double tSquared = matrix[row] * inverse * matrix[row] * precision;
      double sum = matrix[row] * (1 - shrinkage / (shrinkage + tSquared));
      for (int earlier = 1; earlier < entry; earlier++) {
        sum -= matrix[row + earlier] * state[weightsFrom + earlier];
      }
      state[weightsFrom + entry] = sum * inverse;
    }
  }

  /** Writes the precision and noise, the subclass's own numbers, the means and the weights. */
  public final void write(StateWriter out) {
    out.writeDouble(precision);
    out.writeDouble(noise);
    writeSchedule(out);
    for (int row = 0; row < size; row++) {
      out.writeDoubles(state, row * stride, row + 1);
    }
    out.writeDoubles(state, weightsFrom + 1, size - 1);
  }

  public final void read(StateReader in) {
    precision = in.readDouble();
    noise = in.readDouble();
    readSchedule(in);
    for (int row = 0; row < size; row++) {
      in.readDoubles(state, row * stride, row + 1);
    }
    in.readDoubles(state, weightsFrom + 1, size - 1);
  }

  /** Writes what decides when the next solution is due. */
  protected abstract void writeSchedule(StateWriter out);

  protected abstract void readSchedule(StateReader in);

  /** Clears the products of an entry that has long been 0, before they become denormal. */
  private void forgetIdleEntries() {
    for (int entry = 0; entry < size; entry++) {
      if (meanSquare(entry) < TINY) {
        Arrays.fill(state, entry * stride, (entry + 1) * stride, 0);
        for (int row = 0; row < size; row++) {
          state[row * stride + entry] = 0;
        }
      }
    }
  }
}
