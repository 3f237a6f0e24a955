package io.tapline.filter.fixed;

import io.tapline.filter.FilterSpec;
import io.tapline.filter.Momentum;
import io.tapline.filter.Shape;
import io.tapline.state.StateReader;
import io.tapline.state.StateWriter;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The papers' five rules. With e the error, the one-step rules add 2 eta e x to z (Hill and
 * Williamson); the two-step rules add d = r d + 2 eta e x, with r from {@link Momentum} (Fritzsch,
 * equation 2.1).
 */
final class GradientFilter extends FixedStep {
  /** Thrashing steps, less calm ones, that make a runaway. One outlier does not cause so many. */
  private static final int MAX_THRASHING = 32;

  private static final double[] NO_STEP = {};

  private final double learningRate;
  private final double decay;
  private final @Nullable Momentum momentum;
  private final double[] lastStep;
  private final StepAdvice advice;
  private int thrashing;

  GradientFilter(FilterSpec.Gradient spec, Shape shape) {
    super(spec, shape);
    learningRate = spec.learningRate();
    decay = spec.decay();
    momentum = spec.rule().hasMomentum() ? new Momentum(spec.alpha()) : null;
    lastStep = momentum == null ? NO_STEP : new double[z.length];
    advice = new StepAdvice(spec, link, taps);
  }

  @Override
  double weigh() {
    return thrashing < MAX_THRASHING ? super.weigh() : Double.NaN;
  }

  @Override
  void adapt(double value, double prediction) {
    double error = value - prediction;
    double gain = 2 * presentRate() * error;
    if (momentum == null) {
      kernel.step(z, keep, gain, taps.values, taps.start);
    } else {
      double carry = momentum.next(error * error);
      kernel.twoStep(z, keep, lastStep, carry, gain, taps.values, taps.start);
    }
    if (link.thrashes(gain, prediction)) {
      thrashing++;
    } else if (thrashing > 0) {
      thrashing--;
    }
    advice.note(value, error);
  }

  @Override
  void sweep() {
    super.sweep();
    zeroNegligible(lastStep);
  }

  @Override
  public String adviceOnDivergence() {
    return advice.onDivergence();
  }

  @Override
  public Optional<String> fitWarning() {
    return link.saturationWarning(z)
        .map(warning -> warning + advice.unlessStepIsTooLarge(presentRate()));
  }

  @Override
  void write(StateWriter out) {
    super.write(out);
    out.writeByte(thrashing);
    if (momentum != null) {
      momentum.save(out);
      out.writeDoubles(lastStep);
    }
  }

  @Override
  void read(StateReader in) {
    super.read(in);
    thrashing = in.readByte();
    if (momentum != null) {
      momentum.load(in);
      in.readDoubles(lastStep);
    }
  }

  private double presentRate() {
    return decay == 0 ? learningRate : learningRate * (decay / (decay + (double) steps));
  }
}
