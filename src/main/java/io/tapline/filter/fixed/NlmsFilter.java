package io.tapline.filter.fixed;

import io.tapline.filter.FilterSpec;
import io.tapline.filter.Shape;

/** Normalised LMS: w += mu e x / (epsilon + x.x). */
final class NlmsFilter extends FixedStep {
  private final double mu;
  private final double epsilon;

  NlmsFilter(FilterSpec.Nlms spec, Shape shape) {
    super(spec, shape);
    mu = spec.mu();
    epsilon = spec.epsilon();
  }

  @Override
  double weigh() {
    return kernel.dotWithEnergy(z, taps.values, taps.start);
  }

  @Override
  void adapt(double value, double prediction) {
    // Summed afresh each time: a running sum of squares drifts, and keeps the trace of a spike.
    double gain = (value - prediction) * (mu / (epsilon + kernel.energy()));
    // With epsilon 0, silence divides by zero. It teaches nothing.
    kernel.step(z, keep, Double.isFinite(gain) ? gain : 0, taps.values, taps.start);
  }

  @Override
  public String adviceOnDivergence() {
    return "raise model.epsilon to about a thousandth of the usual sum of the inputs' squares";
  }
}
