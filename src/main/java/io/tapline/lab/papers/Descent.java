package io.tapline.lab.papers;

import io.tapline.filter.FilterSpec.Alpha;
import io.tapline.filter.Momentum;
import org.jspecify.annotations.Nullable;

/** Fritzsch's equation 2.1, for the problems that are not a filter with a preset step. */
final class Descent {
  final double[] weights;

  /** w[n-1] - w[n-2], and after {@link #observe} that times r[n]. */
  final double[] carried;

  private final @Nullable Momentum momentum;

  /** Starts from zero. With no alpha it is the one-step algorithm of equation 1.2. */
  Descent(int size, @Nullable Alpha alpha) {
    weights = new double[size];
    carried = new double[size];
    momentum = alpha == null ? null : new Momentum(alpha);
  }

  /** Takes Q at the present weights, which sets how much of the last step is carried on. */
  void observe(double loss) {
    double share = momentum == null ? 0 : momentum.next(loss);
    for (int i = 0; i < carried.length; i++) {
      carried[i] *= share;
    }
  }

  /** Moves by what is carried plus {@code gain} times the direction. */
  void step(double gain, double[] direction) {
    for (int i = 0; i < weights.length; i++) {
      carried[i] += gain * direction[i];
      weights[i] += carried[i];
    }
  }
}
