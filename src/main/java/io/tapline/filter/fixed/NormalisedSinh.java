package io.tapline.filter.fixed;

import io.tapline.kernel.FixedStepKernel;
import io.tapline.state.StateReader;
import io.tapline.state.StateWriter;
import java.util.Arrays;
import java.util.Optional;

/**
 * EG's link: w_i = U sinh z_i / sum_j cosh z_j (Hill and Williamson, equation 3), so the weights'
 * sizes add up to less than U.
 *
 * <p>While a target lies beyond U, z grows without end although the weights no longer move, and
 * would need as long again to come back. So once z is large it is drawn in, in a way that leaves
 * the weights as they are.
 *
 * @param totalWeight U
 */
record NormalisedSinh(double totalWeight) implements Link {
  /** Beside e^32, a weight's opposite half and the taps near z = 0 are down to rounding error. */
  private static final double DRAWN_IN_SIZE = 32;

  /** Far enough above that for drawing in to be rare: about e^42. */
  private static final double MAX_COSH_SUM = 2e18;

  /** Weights that fill this share of U are held back by it. */
  private static final double PINNED_SHARE = 0.99;

  /** Weights too large for U are scaled to this share of it, from where they can still move. */
  private static final double SQUEEZED_SHARE = 0.95;

  @Override
  public double predict(FixedStepKernel kernel, double[] z, DelayLine x) {
    double dot = kernel.dotSinh(z, x.values, x.start);
    if (!Double.isNaN(dot) && kernel.coshSum() > MAX_COSH_SUM) {
      drawIn(z);
      dot = kernel.dotSinh(z, x.values, x.start);
    }
    return dot / kernel.coshSum() * totalWeight;
  }

  @Override
  public double[] weights(double[] z) {
    double[] weights = z.clone();
    drawIn(weights);
    double coshSum = 0;
    for (int i = 0; i < weights.length; i++) {
      double sinh = StrictMath.sinh(weights[i]);
      coshSum += Math.sqrt(1 + sinh * sinh);
      weights[i] = sinh;
    }
    for (int i = 0; i < weights.length; i++) {
      weights[i] *= totalWeight / coshSum;
    }
    return weights;
  }

  @Override
  public void invert(double[] weights, double[] z) {
    double norm = norm(weights);
    double scale = norm < totalWeight ? 1 : SQUEEZED_SHARE * totalWeight / norm;
    double[] fitting = Arrays.stream(weights).map(w -> w * scale).toArray();
    double c = sinhFactor(fitting);
    Arrays.setAll(z, i -> Sinh.asinh(fitting[i] / c));
  }

  @Override
  public Jacobian jacobian(double[] weights) {
    // Rounding must not turn away the paper's own choice, U equal to the norm.
    if (norm(weights) > totalWeight * (1 + 1e-12)) {
      throw new IllegalArgumentException(
          "u is " + totalWeight + ", but the weights' sizes add up to " + norm(weights));
    }
    return Jacobian.ofSinh(weights, sinhFactor(weights), 1 / totalWeight);
  }

  @Override
  public double largestTrace(int count, double norm) {
    return Math.max(totalWeight, norm);
  }

  /**
   * The prediction overshot, and since some input is at least prediction / U in size, the step back
   * changes a weight e-fold.
   */
  @Override
  public boolean thrashes(double gain, double prediction) {
    return -gain * prediction > totalWeight;
  }

  @Override
  public Optional<String> saturationWarning(double[] z) {
    // The share is at most the tanh of the largest entry, which is far cheaper to find.
    if (Math.tanh(FixedStepKernel.largestSize(z, 0, z.length)) < PINNED_SHARE
        || norm(weights(z)) < PINNED_SHARE * totalWeight) {
      return Optional.empty();
    }
    return Optional.of(
        "the weights are pinned against u = "
            + totalWeight
            + ", the most that their sizes can add up to; raise model.u to "
            + 2 * totalWeight
            + " or more");
  }

  @Override
  public void save(double[] z, StateWriter out) {
    out.writeDouble(totalWeight);
    out.writeDoubles(z);
  }

  /** Under another U the same z would mean other weights, so z is then found anew. */
  @Override
  public void load(StateReader in, double[] z) {
    double savedTotal = in.readDouble();
    in.readDoubles(z);
    if (savedTotal != totalWeight) {
      invert(new NormalisedSinh(savedTotal).weights(z), z);
    }
  }

  /** The c in w = c sinh z: the root of sum sqrt(w_i^2 + c^2) = U, by Newton from above. */
  private double sinhFactor(double[] weights) {
    double least = totalWeight / MAX_COSH_SUM;
    double c = totalWeight / weights.length;
    while (true) {
      double excess = -totalWeight;
      double slope = 0;
      for (double weight : weights) {
        double root = StrictMath.hypot(weight, c);
        excess += root;
        slope += c / root;
      }
      double next = Math.max(c - excess / slope, least);
      if (!(next < c * (1 - 1e-15))) {
        return c;
      }
      c = next;
    }
  }

  /** Moves every entry towards 0 by the same amount, which scales all large weights alike. */
  private static void drawIn(double[] z) {
    double largest = FixedStepKernel.largestSize(z, 0, z.length);
    if (largest > DRAWN_IN_SIZE) {
      for (int i = 0; i < z.length; i++) {
        z[i] = Math.copySign(Math.max(Math.abs(z[i]) - largest + DRAWN_IN_SIZE, 0), z[i]);
      }
    }
  }

  private static double norm(double[] weights) {
    double norm = 0;
    for (double weight : weights) {
      norm += Math.abs(weight);
    }
    return norm;
  }
}
