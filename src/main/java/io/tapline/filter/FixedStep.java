package io.tapline.filter;

import io.tapline.kernel.Kernel;

/**
 * A filter that runs a textbook recurrence on raw values. It keeps a vector z, which a {@link Link}
 * turns into weights and a subclass steps after each error.
 *
 * <p>State is the delay line, the count of steps, the link's parameter, z, and what the subclass
 * adds. Nothing derived from them is kept, so a restored filter cannot differ.
 */
abstract sealed class FixedStep implements Filter permits GradientFilter, NlmsFilter, RlsFilter {
  /** What only ever shrinks ends up subnormal, which some processors handle 100 times slower. */
  private static final double NEGLIGIBLE = 1e-150;

  private static final int STEPS_BETWEEN_SWEEPS = 1024;

  final Kernel kernel = new Kernel();
  final Taps taps;
  final Link link;
  final double[] z;

  /** The share of z that outlasts a step: 1 - leak. */
  final double keep;

  /** How many times the filter has adapted. */
  long steps;

  private double prediction;

  FixedStep(FilterSpec spec, Shape shape) {
    taps = new Taps(shape, spec.taps());
    link = Link.of(spec);
    z = new double[taps.length];
    keep = 1 - spec.leak();
    if (!spec.weights().isEmpty()) {
      link.invert(spec.weights().stream().mapToDouble(Double::doubleValue).toArray(), z);
    }
  }

  static Filter create(FilterSpec spec, Shape shape) {
    return switch (spec.rule()) {
      case NLMS -> new NlmsFilter(spec, shape);
      case RLS -> new RlsFilter(spec, shape);
      default -> new GradientFilter(spec, shape);
    };
  }

  /** Steps z, given the value and the prediction made from the present {@link #taps}. */
  abstract void adapt(double value, double prediction);

  /** The prediction from the present {@link #taps}. */
  double weigh() {
    return link.predict(kernel, z, taps);
  }

  @Override
  public final double predict(double[] x, int from) {
    taps.takeInput(x, from);
    prediction = weigh();
    return prediction;
  }

  @Override
  public final void learn(double value) {
    adapt(value, prediction);
    if (++steps % STEPS_BETWEEN_SWEEPS == 0) {
      sweep();
    }
    taps.takeValue(value);
  }

  @Override
  public final void observe(double value) {
    taps.takeValue(value);
  }

  @Override
  public final double[] weights() {
    return link.weights(z);
  }

  @Override
  public void save(StateWriter out) {
    taps.save(out);
    out.writeLong(steps);
    link.save(z, out);
  }

  @Override
  public void load(StateReader in) {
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
