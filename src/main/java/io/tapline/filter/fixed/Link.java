package io.tapline.filter.fixed;

import io.tapline.filter.FilterSpec;
import io.tapline.filter.Rule;
import io.tapline.kernel.FixedStepKernel;
import io.tapline.state.StateReader;
import io.tapline.state.StateWriter;
import java.util.Arrays;
import java.util.Optional;

/**
 * The map from the vector z, on which steps are added, to the weights w. It is all that sets GD,
 * EGU and EG apart (Hill and Williamson, section 2).
 */
sealed interface Link permits Link.Identity, Link.Sinh, NormalisedSinh {
  static Link of(FilterSpec spec) {
    if (spec instanceof FilterSpec.Gradient gradient && spec.rule().hasTotalWeight()) {
      return new NormalisedSinh(gradient.totalWeight());
    }
    return spec.rule() == Rule.EGU ? Sinh.LINK : Identity.LINK;
  }

  /** The product w.x, without forming w. NaN if z has run away. */
  double predict(FixedStepKernel kernel, double[] z, DelayLine x);

  /** A new array holding w. */
  double[] weights(double[] z);

  /** Sets z to what gives these weights. */
  void invert(double[] weights, double[] z);

  /** The derivative of w by z at these weights. */
  Jacobian jacobian(double[] weights);

  /** The most that the Jacobian's trace can be, for so many weights of this total size. */
  double largestTrace(int count, double norm);

  /** Whether a step of {@code gain} times x throws a link that cannot blow up from end to end. */
  default boolean thrashes(double gain, double prediction) {
    return false;
  }

  /** What is wrong, if the weights press against the edge of what the link can give. */
  default Optional<String> saturationWarning(double[] z) {
    return Optional.empty();
  }

  default void save(double[] z, StateWriter out) {
    out.writeDoubles(z);
  }

  default void load(StateReader in, double[] z) {
    in.readDoubles(z);
  }

  /** The matrix diag({@code diagonal}) - {@code coupling} w w'. */
  @SuppressWarnings("ArrayRecordComponent") // A list would box every number.
  record Jacobian(double[] diagonal, double coupling) {
    /** For w = c sinh z, whose slope c cosh z is the root of w^2 + c^2. */
    static Jacobian ofSinh(double[] weights, double c, double coupling) {
      return new Jacobian(Arrays.stream(weights).map(w -> Math.hypot(w, c)).toArray(), coupling);
    }
  }

  /** GD: w = z. */
  final class Identity implements Link {
    static final Link LINK = new Identity();

    @Override
    public double predict(FixedStepKernel kernel, double[] z, DelayLine x) {
      return kernel.dot(z, x.values, x.start);
    }

    @Override
    public double[] weights(double[] z) {
      return z.clone();
    }

    @Override
    public void invert(double[] weights, double[] z) {
      System.arraycopy(weights, 0, z, 0, z.length);
    }

    @Override
    public Jacobian jacobian(double[] weights) {
      return new Jacobian(Arrays.stream(weights).map(w -> 1).toArray(), 0);
    }

    @Override
    public double largestTrace(int count, double norm) {
      return count;
    }
  }

  /** EGU: w = 2 sinh z, the difference of a positive weight e^z and a negative one e^-z. */
  final class Sinh implements Link {
    static final Link LINK = new Sinh();

    @Override
    public double predict(FixedStepKernel kernel, double[] z, DelayLine x) {
      return 2 * kernel.dotSinh(z, x.values, x.start);
    }

    @Override
    public double[] weights(double[] z) {
      return Arrays.stream(z).map(entry -> 2 * finiteSinh(entry)).toArray();
    }

    @Override
    public void invert(double[] weights, double[] z) {
      Arrays.setAll(z, i -> asinh(weights[i] / 2));
    }

    @Override
    public Jacobian jacobian(double[] weights) {
      return Jacobian.ofSinh(weights, 2, 0);
    }

    @Override
    public double largestTrace(int count, double norm) {
      return 2 * count + norm;
    }

    /** The last step may have thrown z out of range, which only the next prediction reports. */
    private static double finiteSinh(double z) {
      return StrictMath.sinh(Math.copySign(Math.min(Math.abs(z), FixedStepKernel.MAX_EXPONENT), z));
    }

    /** Accurate for small arguments too, and the same on every JVM. */
    static double asinh(double y) {
      double size = Math.abs(y);
      double beyondOne = size + size * (size / (1 + StrictMath.hypot(1, size)));
      return Math.copySign(StrictMath.log1p(beyondOne), y);
    }
  }
}
