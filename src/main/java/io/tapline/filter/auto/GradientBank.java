package io.tapline.filter.auto;

import static io.tapline.kernel.RobustScale.clip;
import static io.tapline.kernel.SelfTuningKernel.MAX_UNITS;
import static io.tapline.kernel.SelfTuningKernel.TINY;

import io.tapline.filter.FilterSpec.Alpha;
import io.tapline.filter.Momentum;
import io.tapline.filter.Rule;
import io.tapline.filter.Step;
import io.tapline.kernel.RobustScale;
import io.tapline.kernel.SelfTuningKernel;
import io.tapline.state.SavedSections;
import io.tapline.state.StateReader;
import io.tapline.state.StateSection;
import io.tapline.state.StateWriter;

/**
 * One row of {@link Features}, their scales, and gradient filters that learn from them at different
 * speeds. A filter steps in units where feature and target have unit scale, but stores its weights
 * in raw units, so a change of scale never moves a prediction.
 *
 * <p>The step is mu e / Tr(JR), with the trace measured as it runs. By Hill and Williamson's
 * Theorem 3.1, the misadjustment is then near mu / 2 whatever the link and the signal.
 */
final class GradientBank implements Expert {
  /** mu for a misadjustment of 2%, and for fast convergence. */
  private static final double[] STEP_SIZES = {0.04, 0.5};

  static final int SLOW_AND_FAST = STEP_SIZES.length;
  static final int SLOW_ONLY = 1;

  /** A filter's output is limited to this many times the target's peak. */
  private static final double MAX_PEAKS = 2;

  private static final double PEAK_DECAY = 0.999;

  /** An error counts for at most this many times the mean size of errors. */
  private static final double MAX_ERRORS = 4;

  /** The most that one sample moves an exponent, near enough. */
  private static final double MAX_STEP = 0.5;

  /** EG's total U exceeds the weights' norm by this and more, so that it never confines them. */
  private static final double SPARE_WEIGHT = 0.1;

  /** Momentum settles at 0.45, which lengthens steps by the inverse of this. */
  private static final double TWO_STEP_SHARE = 0.55;

  // After the rows, the state has these numbers for the target,
  private static final int PEAK = 0;
  private static final int TARGET_SCALE = 1;
  private static final int TARGET_COUNT = 2;
  private static final int PER_TARGET = 3;

  // and then these for each filter.
  private static final int OUTPUT = 0;
  private static final int ERROR_SIZE = 1;
  private static final int ERROR_COUNT = 2;
  private static final int TRACE = 3;
  private static final int TRACE_COUNT = 4;
  private static final int PER_FILTER = 5;

  /** Mean squares and their counts. Each filter's weights follow, then its last step, if kept. */
  private static final int SCALE_ROWS = 2;

  private static final Momentum[] NO_MOMENTUM = {};

  /**
   * A slow filter with errors this many times the fast one's is far behind, and takes its place.
   */
  private static final double CATCH_UP_RATIO = 1.25;

  private final int filters;
  private final Rule rule;
  private final Features all;

  /** Whether the target is the value less the longest mean, rather than less the last value. */
  private final boolean ofDeviations;

  private final boolean catchesUp;
  private final int from;
  private final int size;
  private final int stride;
  private final double[] state;
  private final int targetAt;
  private final Momentum[] momenta;

  private GradientBank(
      Rule rule, int filters, Features all, boolean ofDeviations, boolean catchesUp) {
    this.rule = rule;
    this.filters = filters;
    this.all = all;
    this.ofDeviations = ofDeviations;
    this.catchesUp = catchesUp;
    from = ofDeviations ? all.deviationsFrom : 0;
    size = ofDeviations ? all.deviationCount : all.changeCount;
    momenta = rule.hasMomentum() ? new Momentum[filters] : NO_MOMENTUM;
    for (int i = 0; i < momenta.length; i++) {
      momenta[i] = new Momentum(Alpha.DEFAULT);
    }
    stride = SelfTuningKernel.padded(size);
    targetAt = (SCALE_ROWS + filters + momenta.length) * stride;
    state = new double[numbersOf(filters)];
  }

  static GradientBank ofChanges(Rule rule, int filters, Features all, boolean catchesUp) {
    return new GradientBank(rule, filters, all, /* ofDeviations= */ false, catchesUp);
  }

  static GradientBank ofDeviations(Rule rule, int filters, Features all, boolean catchesUp) {
    return new GradientBank(rule, filters, all, /* ofDeviations= */ true, catchesUp);
  }

  @Override
  public int forecasts() {
    return filters;
  }

  @Override
  public double predict(int filter, Step step) {
    double output = SelfTuningKernel.dot(state, weightsOf(filter), all.rows, from, stride);
    state[numbersOf(filter) + OUTPUT] = output;
    return toChange(output);
  }

  /** The change that a prediction of the target stands for, kept near the target's past sizes. */
  double toChange(double prediction) {
    double limited = clip(prediction, MAX_PEAKS * state[targetAt + PEAK]);
    return ofDeviations ? limited - all.rows[all.levelGap(History.LONGEST_LEVEL)] : limited;
  }

  double target(double value) {
    return value - (ofDeviations ? all.history.level(History.LONGEST_LEVEL) : all.history.value(0));
  }

  @Override
  public double changeScale() {
    return ofDeviations ? 0 : Math.sqrt(state[targetAt + TARGET_SCALE]);
  }

  @Override
  public void learn(double value, SelfTuningKernel kernel) {
    double change = value - all.history.value(0);
    double target = target(value);
    kernel.normalise(
        all.rows, from, ofDeviations ? all.deviationsMovedFrom() : all.movedFrom, state, stride);
    // Scales stand still while the value does.
    if (change != 0) {
      RobustScale.track(state, targetAt + TARGET_SCALE, targetAt + TARGET_COUNT, target * target);
      state[targetAt + PEAK] *= PEAK_DECAY;
    }
    if (Math.abs(target) > state[targetAt + PEAK]) {
      state[targetAt + PEAK] = Math.abs(target);
    }
    double scale = Math.sqrt(state[targetAt + TARGET_SCALE]);
    for (int filter = 0; filter < filters && scale > 0; filter++) {
      adapt(filter, target - state[numbersOf(filter) + OUTPUT], scale, kernel);
    }
    if (catchesUp
        && filters == SLOW_AND_FAST
        && state[numbersOf(0) + ERROR_SIZE] > CATCH_UP_RATIO * state[numbersOf(1) + ERROR_SIZE]) {
      System.arraycopy(state, weightsOf(1), state, weightsOf(0), stride);
      state[numbersOf(0) + ERROR_SIZE] = state[numbersOf(1) + ERROR_SIZE];
    }
  }

  @Override
  public void addWeights(int filter, double share, double[] mix) {
    addBaseWeight(share, mix);
    for (int i = 0; i < size; i++) {
      mix[from + i] += share * state[weightsOf(filter) + i];
    }
  }

  /** Adds the weight of what the target is measured from. */
  void addBaseWeight(double share, double[] mix) {
    if (ofDeviations) {
      mix[all.levelGap(History.LONGEST_LEVEL)] -= share;
    }
  }

  @Override
  public void save(StateWriter out) {
    (ofDeviations ? StateSection.DEVIATIONS : StateSection.CHANGES).write(out, this::write);
  }

  @Override
  public boolean load(SavedSections saved) {
    return saved.read(ofDeviations ? StateSection.DEVIATIONS : StateSection.CHANGES, this::read);
  }

  private void write(StateWriter out) {
    for (int row = 0; row < targetAt; row += stride) {
      out.writeDoubles(state, row, size);
    }
    out.writeDoubles(state, targetAt, state.length - targetAt);
    for (Momentum momentum : momenta) {
      momentum.save(out);
    }
  }

  private void read(StateReader in) {
    for (int row = 0; row < targetAt; row += stride) {
      in.readDoubles(state, row, size);
    }
    in.readDoubles(state, targetAt, state.length - targetAt);
    for (Momentum momentum : momenta) {
      momentum.load(in);
    }
  }

  private void adapt(int filter, double rawError, double scale, SelfTuningKernel kernel) {
    int numbers = numbersOf(filter);
    double inverse = 1 / scale;
    double error = clip(tame(numbers, rawError) * inverse, MAX_UNITS);
    double floor = findSlopes(weightsOf(filter), inverse, kernel);
    double padding = (stride - size) * floor;
    double slopeSum = kernel.slopeSum() - padding;
    double energy = kernel.energy();
    double output = rule.hasTotalWeight() ? kernel.output() : 0;
    double trace = output == 0 ? energy : energy - output * output / slopeSum;
    if (trace <= TINY) {
      return;
    }
    RobustScale.track(state, numbers + TRACE, numbers + TRACE_COUNT, trace);
    // The error's own square keeps a step short when the features cannot explain it.
    double damping = Math.max(trace, state[numbers + TRACE]) + slopeSum * (error * error / size);
    double gain = STEP_SIZES[filter] * error / damping;
    // No X^2 exceeds energy / floor, which nearly always spares the search for the largest.
    if (curvature() > 0 && gain * gain * energy > MAX_STEP * MAX_STEP * floor) {
      gain = clip(gain, MAX_STEP / kernel.largestUnit());
    }
    step(filter, gain, rawError, scale, kernel);
    if (rule.hasTotalWeight()) {
      double shrink = slopeSum / (kernel.slopeSum() - padding);
      for (int i = weightsOf(filter); i < weightsOf(filter + 1); i++) {
        state[i] *= shrink;
      }
    }
  }

  private double tame(int numbers, double error) {
    double usual = state[numbers + ERROR_SIZE];
    usual += RobustScale.portion(state, numbers + ERROR_COUNT, Math.abs(error) - usual);
    state[numbers + ERROR_SIZE] = RobustScale.flush(usual);
    return clip(error, MAX_ERRORS * usual);
  }

  /** Returns the slope of the link at a weight of 0. */
  private double findSlopes(int weights, double inverse, SelfTuningKernel kernel) {
    double floor = curvature() > 0 ? 1.0 / size : 1;
    kernel.findSlopes(state, weights, inverse, curvature(), floor);
    if (rule.hasTotalWeight()) {
      floor = (kernel.weightNorm() + SPARE_WEIGHT) / size;
      kernel.findSlopes(state, weights, inverse, curvature(), floor);
    }
    return floor;
  }

  private void step(
      int filter, double gain, double rawError, double scale, SelfTuningKernel kernel) {
    double[] units = kernel.units();
    if (momenta.length == 0) {
      kernel.step(state, weightsOf(filter), units, 0, gain, curvature(), scale);
      return;
    }
    double carry = momenta[filter].next(Math.abs(rawError));
    int lastStep = weightsOf(filters + filter);
    for (int i = 0; i < size; i++) {
      state[lastStep + i] = carry * state[lastStep + i] + TWO_STEP_SHARE * gain * units[i];
    }
    kernel.step(state, weightsOf(filter), state, lastStep, 1, curvature(), scale);
  }

  private double curvature() {
    return rule == Rule.GD || rule == Rule.TWO_STEP ? 0 : 1;
  }

  private int weightsOf(int filter) {
    return (SCALE_ROWS + filter) * stride;
  }

  private int numbersOf(int filter) {
    return targetAt + PER_TARGET + PER_FILTER * filter;
  }
}
