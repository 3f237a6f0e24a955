package io.tapline.filter.fixed;

import io.tapline.filter.Filter;
import io.tapline.filter.FilterSpec;
import io.tapline.filter.Shape;
import io.tapline.filter.Step;
import io.tapline.kernel.FixedStepKernel;
import io.tapline.state.SavedSections;
import io.tapline.state.StateReader;
import io.tapline.state.StateSection;
import io.tapline.state.StateWriter;

/**
 * A filter that runs a textbook recurrence on raw values. It keeps a vector z, which a {@link Link}
 * turns into weights and a subclass steps after each error.
 *
 * <p>State is the delay line, the count of steps, the link's parameter, z, and what the subclass
 * adds; and, in a section of its own, the {@link RunawayGuard}. Nothing derived from them is kept,
 * so a restored filter cannot differ.
 */
public abstract sealed class FixedStep implements Filter
    permits GradientFilter, NlmsFilter, RlsFilter {
  /** What only ever shrinks ends up subnormal, which some processors handle 100 times slower. */
  private static final double NEGLIGIBLE = 1e-150;

  private static final int STEPS_BETWEEN_SWEEPS = 1024;

  final FixedStepKernel kernel = new FixedStepKernel();
  final DelayLine taps;
  final Link link;
  final double[] z;

  /** The share of z that outlasts a step: 1 - leak. */
  final double keep;

  /** How many times the filter has adapted. */
  long steps;

  private final RunawayGuard guard;
  private double prediction;

  FixedStep(FilterSpec.Fixed spec, Shape shape) {
    taps = new DelayLine(shape, spec.taps());
    link = Link.of(spec);
    z = new double[taps.length];
    keep = 1 - spec.weights().leak();
    guard = new RunawayGuard(taps);
    if (!spec.weights().start().isEmpty()) {
      double[] start = spec.weights().start().stream().mapToDouble(Double::doubleValue).toArray();
      link.invert(start, z);
      guard.trust(start);
    }
  }

  /** A new filter. The spec must be compatible with the shape. */
  public static Filter create(FilterSpec.Fixed spec, Shape shape) {
    if (spec instanceof FilterSpec.Nlms nlms) {
      return new NlmsFilter(nlms, shape);
    }
    return spec instanceof FilterSpec.Rls rls
        ? new RlsFilter(rls, shape)
        : new GradientFilter((FilterSpec.Gradient) spec, shape);
  }

  /** Steps z, given the value and the prediction made from the present {@link #taps}. */
  abstract void adapt(double value, double prediction);

  /** The prediction from the present {@link #taps}. */
  double weigh() {
    return link.predict(kernel, z, taps);
  }

  /** How many times a usual error the rule expected of the sample that it has just learned. */
  double novelty() {
    return 1;
  }

  @Override
  public final double predict(Step step) {
    taps.takeInput(step.x, step.from());
    prediction = weigh();
    return guard.stops(prediction) ? Double.NaN : prediction;
  }

  @Override
  public final void learn(double value) {
    adapt(value, prediction);
    steps++;
    guard.judge(value, prediction, this);
    if (steps % STEPS_BETWEEN_SWEEPS == 0) {
      sweep();
    }
    taps.takeValue(value);
  }

  @Override
  public final void observe(double value) {
    guard.note(value);
    taps.takeValue(value);
  }

  @Override
  public final void skip(Step step) {
    double expected = predict(step);
    taps.takeValue(Double.isFinite(expected) ? expected : 0);
  }

  @Override
  public final double[] weights() {
    return link.weights(z);
  }

  @Override
  public final void save(StateWriter out) {
    StateSection.FIXED_STEP.write(out, this::write);
    StateSection.RUNAWAY_GUARD.write(out, guard::save);
  }

  @Override
  public final void load(SavedSections saved) {
    saved.read(StateSection.FIXED_STEP, this::read);
    saved.read(StateSection.RUNAWAY_GUARD, guard::load);
    if (!saved.has(StateSection.RUNAWAY_GUARD)) {
      guard.trust(weights());
    }
  }

  void write(StateWriter out) {
    taps.save(out);
    out.writeLong(steps);
    link.save(z, out);
  }

  void read(StateReader in) {
    taps.load(in);
    steps = in.readLong();
    link.load(in, z);
  }

  /** Zeroes what has faded to nothing, through a leak or a value that stays at zero. */
  void sweep() {
    zeroNegligible(z);
  }

  static void zeroNegligible(double[] values) {
    for (int i = 0; i < values.length; i++) {
      if (Math.abs(values[i]) < NEGLIGIBLE) {
        values[i] = 0;
      }
    }
  }
}
