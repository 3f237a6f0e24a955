package io.tapline.filter.auto;

import static io.tapline.filter.auto.History.LONGEST_LEVEL;
import static io.tapline.kernel.RobustScale.clip;
import static io.tapline.kernel.SelfTuningKernel.SCALE_CLIP;
import static io.tapline.kernel.SelfTuningKernel.TINY;

import io.tapline.filter.Step;
import io.tapline.kernel.SelfTuningKernel;
import io.tapline.state.SavedSections;
import io.tapline.state.StateReader;
import io.tapline.state.StateSection;
import io.tapline.state.StateWriter;
import java.util.Arrays;

/**
 * A robust least-squares fit of the next change to a bounded number of {@link Features}.
 *
 * <p>It keeps a running mean of the products of target and features, and solves the normal
 * equations whenever enough has changed. Unlike the inverse that RLS keeps, such a mean cannot wind
 * up or lose definiteness, and it can be regularised afresh at each solution.
 */
final class RobustRidgeFit implements Expert {
  /** With the levels and the target, these fill two vectors. */
  private static final int OWN_LAGS = 12;

  private static final int OWN_LAGS_BESIDE_X = 8;
  private static final int[] LEVELS = {0, 1, LONGEST_LEVEL};

  /** Cost is quadratic, so regressors that would need more features are left to the gradients. */
  private static final int MAX_INPUT_FEATURES = 32;

  /** How many samples the means cover. */
  private static final double MEMORY = 500;

  /** How many samples the estimate of the noise covers. */
  private static final double NOISE_MEMORY = 16;

  /** A sample's variance is the noise plus this much of its squared error, as in Student's t. */
  private static final double OUTLIER_SHARE = 0.05;

  /** Beyond any difference of two values, and has a finite square. */
  private static final double MAX_ERROR = 1e110;

  /** The prior precision of a weight, for a feature and target of unit scale. */
  private static final double RIDGE = 5;

  /** The prior widens by this times the square of the last such weight, so large ones go free. */
  private static final double RELEVANCE = 30;

  /** The least ridge, relative to the diagonal, which keeps pivots far above rounding error. */
  private static final double MIN_RIDGE = 1e-11;

  /** Each decorrelated weight shrinks by t^2 / (t^2 + this), t being its t-statistic. */
  private static final double SHRINKAGE = 0.3;

  /** It solves once this share of the target's energy is new, or after the longest wait. */
  private static final double NEWS_SHARE = 0.0625;

  private static final int LONGEST_WAIT = 32;

  private final double[] features;
  private final History history;

  /** Knows how large changes have been. */
  private final GradientBank changes;

  /** For each entry after the target's, where its feature is. The likeliest come last. */
  private final int[] sources;

  private final int lags;
  private final int size;
  private final int stride;

  /** The lower triangle of the mean products, then the present entries, then the weights. */
  private final double[] state;

  private final int entriesFrom;
  private final int weightsFrom;

  /** The sum of the samples' inverse variances. */
  private double precision;

  private double noise;
  private double news;
  private int waited;
  private double output;

  RobustRidgeFit(Features all, boolean reference, GradientBank changes) {
    this.changes = changes;
    history = all.history;
    int inputs = all.history.inputs;
    // A delay line's changes are differences of its deviations, and add nothing to them.
    int inputChanges = !reference && 2 * inputs <= MAX_INPUT_FEATURES ? inputs : 0;
    int inputDeviations = inputs <= MAX_INPUT_FEATURES ? inputs : 0;
    lags = Math.min(all.history.taps, inputs == 0 ? OWN_LAGS : OWN_LAGS_BESIDE_X);
    size = 1 + lags + LEVELS.length + inputChanges + inputDeviations;
    sources = new int[size];
    int entry = size;
    for (int age = 0; age < lags; age++) {
      sources[--entry] = age;
    }
    for (int level : LEVELS) {
      sources[--entry] = all.levelGap(level);
    }
    for (int i = 0; i < inputChanges; i++) {
      sources[--entry] = all.inputChange(i);
    }
    for (int i = 0; i < inputDeviations; i++) {
      sources[--entry] = all.deviationsFrom + i;
    }
    features = all.rows;
    stride = SelfTuningKernel.padded(size);
    entriesFrom = size * stride;
    weightsFrom = entriesFrom + stride;
    state = new double[weightsFrom + stride];
  }

  @Override
  public double predict(int forecast, Step step) {
    for (int entry = 1; entry < size; entry++) {
      state[entriesFrom + entry] = features[sources[entry]];
    }
    output = SelfTuningKernel.dot(state, entriesFrom, state, weightsFrom, stride);
    return changes.limit(output);
  }

  @Override
  public void learn(double value, SelfTuningKernel kernel) {
    double change = value - history.value(0);
    // A stuck sensor has no noise, and would soon outweigh all that was learned.
    if (change == 0 && stoodStill()) {
      return;
    }
    double share = weigh(clip(change - output, MAX_ERROR));
    state[entriesFrom] = change;
    kernel.addOuterProduct(state, stride, size, 1 - share, share, state, entriesFrom);
    news += share * change * change;
    if (++waited == LONGEST_WAIT || news > NEWS_SHARE * state[0]) {
      solve(kernel);
      news = 0;
      waited = 0;
    }
  }

  @Override
  public void addWeights(int forecast, double share, double[] mix) {
    for (int entry = 1; entry < size; entry++) {
      mix[sources[entry]] += share * state[weightsFrom + entry];
    }
  }

  @Override
  public void save(StateWriter out) {
    StateSection.RIDGE_FIT.write(out, this::write);
  }

  @Override
  public void load(SavedSections saved) {
    saved.read(StateSection.RIDGE_FIT, this::read);
  }

  private void write(StateWriter out) {
    out.writeDouble(precision);
    out.writeDouble(noise);
    out.writeDouble(news);
    out.writeByte(waited);
    for (int row = 0; row < size; row++) {
      out.writeDoubles(state, row * stride, row + 1);
    }
    out.writeDoubles(state, weightsFrom + 1, size - 1);
  }

  private void read(StateReader in) {
    precision = in.readDouble();
    noise = in.readDouble();
    news = in.readDouble();
    waited = in.readByte();
    for (int row = 0; row < size; row++) {
      in.readDoubles(state, row * stride, row + 1);
    }
    in.readDoubles(state, weightsFrom + 1, size - 1);
  }

  /** The share in the means of a sample with that error: the less, the noisier it is. */
  private double weigh(double error) {
    double square = error * error;
    noise = noise > 0 ? noise + (clip(square, SCALE_CLIP * noise) - noise) / NOISE_MEMORY : square;
    noise = Math.max(noise, TINY);
    double weight = 1 / (noise + OUTLIER_SHARE * square);
    // A quieter past must not outweigh the present, or a change would take ages to learn.
    precision = Math.min((1 - 1 / MEMORY) * precision, MEMORY / noise) + weight;
    return weight / precision;
  }

  private boolean stoodStill() {
    for (int age = 0; age < lags; age++) {
      if (features[age] != 0) {
        return false;
      }
    }
    return true;
  }

  /** Eliminates the features from the last to the first, and substitutes back. */
  private void solve(SelfTuningKernel kernel) {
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
      double sum = matrix[row] * (1 - SHRINKAGE / (SHRINKAGE + tSquared));
      for (int earlier = 1; earlier < entry; earlier++) {
        sum -= matrix[row + earlier] * state[weightsFrom + earlier];
      }
      state[weightsFrom + entry] = sum * inverse;
    }
  }

  private double ridge(int entry) {
    double energy = state[entry * stride + entry];
    double weight = state[weightsFrom + entry];
    double prior = state[0] + RELEVANCE * weight * (weight * energy);
    return energy == 0 ? 0 : energy * (MIN_RIDGE + RIDGE / (precision * prior));
  }

  /** Clears the products of an entry that has long been 0, before they become denormal. */
  private void forgetIdleEntries() {
    for (int entry = 0; entry < size; entry++) {
      if (state[entry * stride + entry] < TINY) {
        Arrays.fill(state, entry * stride, (entry + 1) * stride, 0);
        for (int row = 0; row < size; row++) {
          state[row * stride + entry] = 0;
        }
      }
    }
  }
}
