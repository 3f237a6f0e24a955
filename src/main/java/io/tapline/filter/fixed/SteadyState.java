package io.tapline.filter.fixed;

import io.tapline.filter.FilterSpec;
import io.tapline.filter.Momentum;
import io.tapline.filter.fixed.Link.Jacobian;

/**
 * Where a rule's MSE settles under a constant step: Hill and Williamson's Theorem 3.1. All of it
 * follows from Tr(JR), J being the Jacobian of the rule's link at the target weights and R the
 * covariance of the inputs.
 *
 * <p>The paper's Jacobian for EG holds only where U equals the sum of the target's sizes; the one
 * here holds for any larger U too. A two-step rule's trace is its link's over 1 - alpha3 / alpha1.
 *
 * @param trace Tr(JR)
 */
public record SteadyState(double trace) {
  /**
   * For inputs with any covariance.
   *
   * @param spec gives the rule, u and alpha; its eta is not read
   * @param covariance the mean of x x'
   * @throws IllegalArgumentException if the target does not fit within u
   */
  public static SteadyState of(FilterSpec.Gradient spec, double[] target, double[][] covariance) {
    Jacobian jacobian = Link.of(spec).jacobian(target);
    double trace = 0;
    for (int i = 0; i < target.length; i++) {
      trace += jacobian.diagonal()[i] * covariance[i][i];
      for (int j = 0; j < target.length; j++) {
        trace -= jacobian.coupling() * target[i] * target[j] * covariance[i][j];
      }
    }
    return new SteadyState(trace * Momentum.steadyGain(spec));
  }

  /** As {@link #of}, for uncorrelated inputs of one variance. */
  public static SteadyState ofWhiteInput(
      FilterSpec.Gradient spec, double[] target, double variance) {
    Jacobian jacobian = Link.of(spec).jacobian(target);
    double trace = 0;
    for (int i = 0; i < target.length; i++) {
      trace += jacobian.diagonal()[i] - jacobian.coupling() * target[i] * target[i];
    }
    return new SteadyState(trace * variance * Momentum.steadyGain(spec));
  }

  /** Equation 5 as printed, which is first order: least (1 + eta Tr(JR)). */
  public double firstOrderMse(double leastMse, double learningRate) {
    return leastMse * (1 + learningRate * trace);
  }

  /** The closer form, least / (1 - eta Tr(JR)); infinite where the step is unstable. */
  public double mse(double leastMse, double learningRate) {
    double load = learningRate * trace;
    return load < 1 ? leastMse / (1 - load) : Double.POSITIVE_INFINITY;
  }

  /** The eta at which {@link #mse} exceeds the least by this fraction. */
  public double learningRateFor(double misadjustment) {
    return misadjustment / (1 + misadjustment) / trace;
  }
}
