package io.tapline.filter;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.tapline.testing.Filters;
import java.io.IOException;
import java.util.Arrays;
import java.util.Random;
import java.util.function.IntToDoubleFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What the self-tuning rules promise beyond the battery that every rule passes. */
class SelfTuningTest {
  private static final int LENGTH = 4000;
  private static final int MIDDLE = 2000;

  private final Random random = new Random(11);

  /** Its innovations have variance 1, and repeating the last value gives 3.3. */
  private final double[] resonance = resonate(series(n -> random.nextGaussian()));

  @ParameterizedTest
  @ValueSource(ints = {0, 1})
  void eguGivesTheKnownAnswers(int index) throws IOException {
    JsonNode known;
    try (var in = getClass().getResourceAsStream("/vectors/self-tuning.json")) {
      known = new ObjectMapper().readTree(in).get(index);
    }
    JsonNode samples = known.get("samples");
    Shape shape = Shape.regressors(samples.get(0).path("x").size());
    Filter filter = Filters.create(FilterSpec.of(Rule.EGU, 16), shape);
    for (int n = 0; n < samples.size(); n++) {
      double[] x = samples.get(n).path("x").valueStream().mapToDouble(JsonNode::asDouble).toArray();
      double expected = n == 0 ? Double.NaN : known.get("prediction").get(n).asDouble();
      assertThat(filter.predict(Filters.step(x))).isCloseTo(expected, within(1e-9));
      filter.learn(samples.get(n).get("value").asDouble());
    }
  }

  @ParameterizedTest
  @EnumSource(names = {"AUTO", "GD", "EGU", "EG", "TWO_STEP", "TWO_STEP_EG"})
  void scaleAndOffsetChangeNothing(Rule rule) {
    for (Shape.Kind kind : Shape.Kind.values()) {
      // The papers' rules start a reference's delay line as zeros, to which an offset does matter.
      double offset = kind == Shape.Kind.REFERENCE && rule != Rule.AUTO ? 0 : 30;
      for (double scale : new double[] {1e-40, -7, 1e40}) {
        Signal signal = new Signal(kind, 5);
        Filter plain = Filters.create(FilterSpec.of(rule, 16), signal.shape);
        Filter moved = Filters.create(FilterSpec.of(rule, 16), signal.shape);
        for (int n = 0; n < 600; n++) {
          signal.advance();
          double expected = plain.predict(Filters.step(signal.x));
          double[] x = Arrays.stream(signal.x).map(v -> (v - offset) / scale).toArray();
          assertThat(moved.predict(Filters.step(x)) / scale - 1000)
              .isCloseTo(expected, within(1e-7));
          plain.learn(signal.value);
          moved.learn((signal.value + 1000) * scale);
        }
      }
    }
  }

  @ParameterizedTest
  @EnumSource(names = {"AUTO", "GD", "EGU", "EG"})
  void weightsAreThoseOfTheSystem(Rule rule) {
    for (Shape.Kind kind : Shape.Kind.values()) {
      Signal signal = new Signal(kind, 8);
      Filter filter = Filters.create(FilterSpec.of(rule, 8), signal.shape);
      signal.train(filter, 6000);
      assertThat(filter.weights()).containsExactly(Arrays.copyOf(Signal.SYSTEM, 8), within(0.15));
    }
  }

  @ParameterizedTest
  @EnumSource(names = {"AUTO", "GD", "EGU", "EG", "TWO_STEP", "TWO_STEP_EG"})
  void predictionsStayNearTheRangeWhateverTheSizes(Rule rule) {
    double[] sizes = {0, Double.MIN_VALUE, 1e-160, 1.1e-100, 1e-50, 1, 1e50, 1e100};
    for (int run = 0; run < 12; run++) {
      Filter filter = Filters.create(FilterSpec.of(rule, 5), Shape.ofCode(run % 4 - 1));
      double[] size = new double[3];
      double[] numbers = new double[3];
      for (int n = 0; n < LENGTH; n++) {
        for (int i = 0; i < numbers.length; i++) {
          size[i] = random.nextInt(2 + 30 * run) == 0 ? sizes[random.nextInt(8)] : size[i];
          numbers[i] = size[i] * (random.nextInt(5) / 2.0 - 1);
        }
        double prediction =
            filter.predict(Filters.step(Arrays.copyOfRange(numbers, 1, numbers.length)));
        assertThat(n == 0 || Math.abs(prediction) < 1e102).as("%s at %d", prediction, n).isTrue();
        filter.learn(numbers[0]);
      }
      assertThat(Arrays.stream(filter.weights()).allMatch(Double::isFinite)).isTrue();
    }
  }

  @Test
  void autoNearsTheNoiseOfAPlantWhereGradientsCrawl() {
    double[] input = resonate(series(n -> random.nextGaussian()));
    double[] output = resonate(resonate(input));
    double[] values = series(n -> output[n] + 0.01 * random.nextGaussian());
    Shape lags = Shape.regressors(8);
    double egu = mse(residuals(Rule.EGU, 16, lags, input, values), 200, LENGTH);
    assertThat(mse(residuals(Rule.AUTO, 16, lags, input, values), 200, LENGTH)).isLessThan(egu / 3);
  }

  @Test
  void autoPredictsCleanTonesAlmostExactly() {
    double[] tones = series(n -> 1000 + Math.sin(0.05 * n) + Math.sin(0.3 * n) + Math.sin(1.3 * n));
    assertThat(mse(auto(tones), MIDDLE, LENGTH)).isLessThan(1e-10);
  }

  @ParameterizedTest
  @ValueSource(doubles = {100, -1e9, 1e100})
  void autoIsOverASpikeInTwoSamples(double spike) {
    double[] spiked = auto(series(n -> n == MIDDLE ? spike : resonance[n]));
    assertThat(spiked[MIDDLE]).isCloseTo(spike, within(10.0));
    assertThat(mse(spiked, MIDDLE + 2, MIDDLE + 200))
        .isLessThan(1.1 * mse(auto(resonance), MIDDLE + 2, MIDDLE + 200));
  }

  @Test
  void autoIsOverAHugeStepInTwoSamples() {
    double[] stepped = auto(series(n -> resonance[n] + (n < MIDDLE ? 0 : 1e9)));
    assertThat(mse(stepped, MIDDLE + 2, MIDDLE + 200))
        .isLessThan(1.2 * mse(auto(resonance), MIDDLE + 2, MIDDLE + 200));
  }

  @Test
  void autoLearnsJumpsThatRecurWithinItsTaps() {
    double[] pulses = series(n -> random.nextGaussian() + (n > 500 && n % 10 == 0 ? 1000 : 0));
    assertThat(mse(auto(pulses), MIDDLE, LENGTH)).isLessThan(4);
  }

  @Test
  void autoFindsASparseEchoPathInAQuarterOfTheTimeOfNlms() {
    double[] far = random.doubles(60_000, -1.732, 1.732).toArray();
    double[] echo = new double[far.length];
    for (int n = 0; n < echo.length; n++) {
      echo[n] = 0.03 * random.nextGaussian();
      for (int path = 0; path < 8 && 30 + 61 * path <= n; path++) {
        echo[n] += far[n - 30 - 61 * path] * Math.pow(-0.8, path) * 0.6;
      }
    }
    double[] auto = residuals(Rule.AUTO, 512, Shape.REFERENCE, far, echo);
    double[] nlms = residuals(Rule.NLMS, 512, Shape.REFERENCE, far, echo);
    assertThat(mse(auto, 50_000, 60_000)).isLessThan(1.01 * mse(nlms, 50_000, 60_000));
    assertThat(samplesTo20Decibels(auto)).isLessThan(samplesTo20Decibels(nlms) / 4);
  }

  private static int samplesTo20Decibels(double[] residuals) {
    return IntStream.iterate(500, n -> n + 100)
        .filter(n -> mse(residuals, n - 200, n) < 0.01)
        .findFirst()
        .orElseThrow();
  }

  private static double[] auto(double[] values) {
    return residuals(Rule.AUTO, 16, Shape.OWN_PAST, values, values);
  }

  /** The sample's x is the latest inputs, as many as the shape has. */
  private static double[] residuals(
      Rule rule, int taps, Shape shape, double[] input, double[] values) {
    Filter filter = Filters.create(FilterSpec.of(rule, taps), shape);
    double[] x = new double[shape.width()];
    double[] residuals = new double[values.length];
    for (int n = 0; n < values.length; n++) {
      for (int lag = 0; lag < x.length && lag <= n; lag++) {
        x[lag] = input[n - lag];
      }
      residuals[n] = values[n] - filter.predict(Filters.step(x));
      filter.learn(values[n]);
    }
    return residuals;
  }

  private static double mse(double[] residuals, int from, int to) {
    return Arrays.stream(residuals, from, to).map(r -> r * r).average().orElseThrow();
  }

  private static double[] resonate(double[] input) {
    double[] output = new double[input.length];
    for (int n = 2; n < output.length; n++) {
      output[n] = 1.2 * output[n - 1] - 0.8 * output[n - 2] + input[n];
    }
    return output;
  }

  private static double[] series(IntToDoubleFunction valueAt) {
    return IntStream.range(0, LENGTH).mapToDouble(valueAt).toArray();
  }
}
