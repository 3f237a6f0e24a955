package io.tapline.filter;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.within;
import static org.assertj.core.api.Assertions.withinPercentage;

import io.tapline.filter.fixed.SteadyState;
import io.tapline.testing.Filters;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

class SteadyStateTest {
  private static final double[] TARGET = {3, -4, 0};

  @ParameterizedTest
  @CsvSource({
    "GD, 0, 6",
    "EGU, 0, 20.1553744609", // 2 (sqrt 13 + sqrt 20 + 2)
    "EG, 7, 6.8571428571", // 2 (7 - 25/7)
    "EG, 25, 48",
    "TWO_STEP, 0, 10.9090909091", // 6 / 0.55
    "TWO_STEP_EG, 25, 87.2727272727"
  })
  void tracesForWhiteInput(Rule rule, double total, double trace) {
    FilterSpec.Gradient spec = FilterSpec.fixedStep(rule, 3, 1, total);
    double[][] white = {{2, 0, 0}, {0, 2, 0}, {0, 0, 2}};

    assertThat(SteadyState.ofWhiteInput(spec, TARGET, 2).trace()).isCloseTo(trace, within(1e-9));
    assertThat(SteadyState.of(spec, TARGET, white).trace()).isCloseTo(trace, within(1e-9));
  }

  /** The inputs are mixed to be correlated and of unequal power, so all of J and R counts. */
  @ParameterizedTest
  @EnumSource(names = {"GD", "EGU", "EG", "TWO_STEP", "TWO_STEP_EG"})
  void predictsTheMeasuredMisadjustment(Rule rule) {
    double[] target = {2, 1, 0};
    double[][] covariance = {{1, 1, 0}, {1, 2, 0}, {0, 0, 0.25}};
    SteadyState theory = SteadyState.of(FilterSpec.fixedStep(rule, 3, 1, 4), target, covariance);
    Signal signal = new Signal(Shape.Kind.REGRESSORS, 4);
    Spec spec = new Spec(rule, 3).eta(theory.learningRateFor(0.02)).u(4).weights(target);
    Filter filter = Filters.create(spec.build(), Shape.regressors(3));
    double excess = 0;
    int samples = 300_000;
    for (int n = 0; n < samples; n++) {
      signal.advance();
      double[] x = {signal.x[0], signal.x[0] + signal.x[1], signal.x[2] / 2};
      double clean = 2 * x[0] + x[1];
      excess += Math.pow(filter.predict(Filters.step(x)) - clean, 2);
      filter.learn(clean + 0.1 * signal.x[3]);
    }
    assertThat(excess / samples / 0.01).isCloseTo(0.02, withinPercentage(10));
  }

  @Test
  void stepAndMseAreInverses() {
    SteadyState theory = new SteadyState(50);
    assertThat(theory.mse(2, theory.learningRateFor(0.1))).isCloseTo(2.2, within(1e-12));
    assertThat(theory.firstOrderMse(2, 0.002)).isCloseTo(2.2, within(1e-12));
    assertThat(theory.mse(2, 0.03)).isInfinite();
  }

  @Test
  void aTargetBeyondTheTotalHasNoSteadyState() {
    assertThatIllegalArgumentException()
        .isThrownBy(
            () -> SteadyState.ofWhiteInput(FilterSpec.fixedStep(Rule.EG, 3, 1, 6), TARGET, 1))
        .withMessageContaining("add up to 7.0");
  }
}
