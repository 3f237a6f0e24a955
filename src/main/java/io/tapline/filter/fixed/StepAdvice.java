package io.tapline.filter.fixed;

import io.tapline.filter.FilterSpec;
import io.tapline.filter.Momentum;
import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;

/**
 * Works out an eta that is safe for the signal a filter has seen. It only words messages, so it is
 * no part of the saved state.
 */
final class StepAdvice {
  /**
   * The advised eta Tr(JR), were every input at its peak. The limit of stability is 1; the margin
   * covers peaks three times higher than those seen before the filter ran away.
   */
  private static final double SAFE_LOAD = 0.1;

  private static final MathContext TWO_DIGITS = new MathContext(2, RoundingMode.DOWN);

  private final FilterSpec.Gradient spec;
  private final Link link;
  private final DelayLine taps;
  private double peakError;
  private double peakInput;
  private double peakValue;

  StepAdvice(FilterSpec.Gradient spec, Link link, DelayLine taps) {
    this.spec = spec;
    this.link = link;
    this.taps = taps;
  }

  /** Looks at the inputs only at a record error: rarely, but all through a runaway. */
  void note(double value, double error) {
    if (Math.abs(error) > peakError) {
      peakError = Math.abs(error);
      peakValue = Math.max(peakValue, Math.abs(value));
      peakInput = Math.max(peakInput, taps.largestSize());
    }
  }

  String onDivergence() {
    return "set model.eta to " + safeRateInWords() + " or less, or leave eta out to have it tuned";
  }

  /** A clause for advice that would be wrong if the step is what upsets the filter. */
  String unlessStepIsTooLarge(double learningRate) {
    boolean mayBeUnstable = learningRate > safeRate() / SAFE_LOAD;
    return mayBeUnstable ? ", and lower model.eta to " + safeRateInWords() : "";
  }

  private String safeRateInWords() {
    // The filter is in trouble at its present eta, whatever the estimate says.
    double rate = Math.min(safeRate(), spec.learningRate() / 2);
    return Double.toString(BigDecimal.valueOf(rate).round(TWO_DIGITS).doubleValue());
  }

  private double safeRate() {
    double input = Math.max(peakInput, taps.largestSize());
    if (input == 0) {
      return Double.POSITIVE_INFINITY;
    }
    double trace = link.largestTrace(taps.length, peakValue / input) * input * input;
    return SAFE_LOAD / (trace * Momentum.steadyGain(spec));
  }
}
