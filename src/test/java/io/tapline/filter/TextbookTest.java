package io.tapline.filter;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import io.tapline.testing.Filters;
import java.util.Arrays;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** Each recurrence, written out as in the books, beside the filter that claims to run it. */
class TextbookTest {
  private static final int INPUTS = 37;
  private static final int SAMPLES = 2000;

  private final Signal signal = new Signal(Shape.Kind.REGRESSORS, INPUTS);
  private final double[] x = signal.x;

  @ParameterizedTest
  @EnumSource(names = {"GD", "EGU", "EG", "TWO_STEP", "TWO_STEP_EG"})
  void papersRulesWithLeakAndDecay(Rule rule) {
    Filter filter = create(new Spec(rule, INPUTS).eta(0.003).u(3).decay(700).leak(1e-4));
    double[] z = new double[INPUTS];
    double[] d = new double[INPUTS];
    double r = 0;
    double lastError = 0;
    for (int n = 0; n < SAMPLES; n++) {
      double error = compare(filter, link(rule, z));
      if (rule.hasMomentum()) {
        r = 0.98 * r + 0.01 * (n == 0 ? 0 : Math.signum(lastError - Math.abs(error))) + 0.009;
        lastError = Math.abs(error);
      }
      for (int i = 0; i < INPUTS; i++) {
        d[i] = r * d[i] + 2 * 0.003 * 700 / (700 + n) * error * x[i];
        z[i] = (1 - 1e-4) * z[i] + d[i];
      }
    }
    assertThat(filter.weights()).containsExactly(link(rule, z), within(1e-10));
  }

  @ParameterizedTest
  @CsvSource({"0.5, 0, 0", "1.5, 10, 0", "0.1, 0.001, 0.01"})
  void nlms(double mu, double epsilon, double leak) {
    Filter filter = create(new Spec(Rule.NLMS, INPUTS).nlms(mu, epsilon).leak(leak));
    double[] w = new double[INPUTS];
    for (int n = 0; n < SAMPLES; n++) {
      double gain = mu * compare(filter, w) / (epsilon + dot(x, x));
      Arrays.setAll(w, i -> (1 - leak) * w[i] + gain * x[i]);
    }
  }

  @ParameterizedTest
  @CsvSource({"1, 0.01", "0.99, 0.1", "0.95, 10"})
  void rls(double forgetting, double delta) {
    Filter filter = create(new Spec(Rule.RLS, INPUTS).rls(forgetting, delta));
    double[] w = new double[INPUTS];
    double[][] p = new double[INPUTS][INPUTS];
    IntStream.range(0, INPUTS).forEach(i -> p[i][i] = 1 / delta);
    for (int n = 0; n < SAMPLES; n++) {
      double error = compare(filter, w);
      double[] px = Arrays.stream(p).mapToDouble(row -> dot(row, x)).toArray();
      double denominator = forgetting + dot(x, px);
      for (int i = 0; i < INPUTS; i++) {
        w[i] += px[i] * error / denominator;
        for (int j = 0; j < INPUTS; j++) {
          p[i][j] = (p[i][j] - px[i] * px[j] / denominator) / forgetting;
        }
      }
    }
  }

  @Test
  void aDelayLineIsNewestFirstHoweverOftenItSlides() {
    double[] oldestOnly = new double[200];
    oldestOnly[199] = 1;
    FilterSpec spec = new Spec(Rule.NLMS, 200).weights(oldestOnly).build();
    Filter reference = Filters.create(spec, Shape.REFERENCE);
    Filter ownPast = Filters.create(spec, Shape.OWN_PAST);
    for (int n = 1; n < 1000; n++) {
      Step second = Step.of(new double[] {-1, n}, Shape.REFERENCE).at(1);
      assertThat(reference.predict(second)).isEqualTo(Math.max(n - 199, 0));
      assertThat(ownPast.predict(Filters.step(new double[0]))).isEqualTo(Math.max(n - 200, 0));
      reference.observe(0);
      ownPast.observe(n);
    }
  }

  private Filter create(Spec spec) {
    return Filters.create(spec.build(), signal.shape);
  }

  /** Checks the prediction of the next sample against these weights', and gives the error. */
  private double compare(Filter filter, double[] weights) {
    signal.advance();
    assertThat(filter.predict(Filters.step(x))).isCloseTo(dot(weights, x), within(1e-9));
    filter.learn(signal.value);
    return signal.value - dot(weights, x);
  }

  private static double[] link(Rule rule, double[] z) {
    if (rule == Rule.GD || rule == Rule.TWO_STEP) {
      return z;
    }
    double factor = rule == Rule.EGU ? 2 : 3 / Arrays.stream(z).map(Math::cosh).sum();
    return Arrays.stream(z).map(entry -> factor * Math.sinh(entry)).toArray();
  }

  private static double dot(double[] a, double[] b) {
    return IntStream.range(0, a.length).mapToDouble(i -> a[i] * b[i]).sum();
  }
}
