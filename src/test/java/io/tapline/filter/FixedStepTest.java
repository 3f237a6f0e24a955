package io.tapline.filter;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.assertj.core.api.Assertions.withinPercentage;

import io.tapline.filter.FilterSpec.Alpha;
import io.tapline.state.SavedSections;
import io.tapline.state.StateReader;
import io.tapline.state.StateWriter;
import io.tapline.testing.Filters;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Warm starts, changed settings and long runs. */
class FixedStepTest {
  private static final double[] NO_X = {};

  private final Signal signal = new Signal(Shape.Kind.REGRESSORS, 3);

  @ParameterizedTest
  @EnumSource(names = "AUTO", mode = EnumSource.Mode.EXCLUDE)
  void startsFromTheGivenWeights(Rule rule) {
    Filter filter = create(new Spec(rule, 3).eta(0.01).u(2.51).weights(2, -1e-9, -0.5));

    assertThat(filter.weights()).containsExactly(new double[] {2, -1e-9, -0.5}, within(1e-13));
    assertThat(filter.predict(Filters.step(new double[] {1, 1e9, 3})))
        .isCloseTo(-0.5, within(1e-12));
  }

  @ParameterizedTest
  @EnumSource(names = "AUTO", mode = EnumSource.Mode.EXCLUDE)
  void changedSettingsKeepTheWeights(Rule rule) {
    Filter before = create(new Spec(rule, 3).eta(0.01).u(4));
    signal.train(before, 1000);
    Spec changed = new Spec(rule, 3).eta(0.002).u(9).leak(1e-6).decay(1e6).weights(1, 1, 1);
    Filter after =
        restore(before, changed.alpha(new Alpha(0.1, 0.05, 0.02)).nlms(0.05, 1).rls(0.99, 1));

    assertThat(after.weights()).containsExactly(before.weights(), within(1e-12));
    assertThat(signal.train(after, 300)).isLessThan(1.4 * signal.leastMse());
  }

  @Test
  void weightsTooLargeForANewTotalAreScaledToFit() {
    Filter before = create(new Spec(Rule.EG, 3).eta(0.01).u(8).weights(2, -1, 1));
    Filter after = restore(before, new Spec(Rule.EG, 3).eta(0.01).u(2));
    assertThat(after.weights()).containsExactly(new double[] {0.95, -0.475, 0.475}, within(1e-12));
  }

  @Test
  void decayCountsPastTheRangeOfAnInt() {
    Spec spec = new Spec(Rule.GD, 3).eta(0.5).decay(1e10);
    byte[] state = save(create(spec));
    // The count of steps follows the six bytes that start a section.
    ByteBuffer.wrap(state).order(ByteOrder.LITTLE_ENDIAN).putLong(6, 30_000_000_000L);
    Filter filter = create(spec);
    filter.load(new SavedSections(new StateReader(state)));

    filter.predict(Filters.step(new double[] {1, 0, 0}));
    filter.learn(1);

    assertThat(filter.weights()[0]).isEqualTo(0.25);
  }

  @ParameterizedTest
  @EnumSource(names = {"EG", "TWO_STEP_EG"})
  void tooSmallATotalIsReportedAndLeavesNothingStuck(Rule rule) {
    Filter filter = create(new Spec(rule, 3).eta(0.01).u(1));
    assertThat(signal.train(filter, 500_000)).isLessThan(0.5);
    assertThat(filter.fitWarning().orElseThrow())
        .contains("u = 1.0", "model.u")
        .doesNotContain("eta");

    Filter roomier = restore(filter, new Spec(rule, 3).eta(0.01).u(4));
    assertThat(roomier.weights()).containsExactly(filter.weights(), within(1e-12));
    signal.train(roomier, 1000);
    assertThat(roomier.weights()).containsExactly(Signal.SYSTEM, within(0.07));
    assertThat(roomier.fitWarning()).isEmpty();

    for (int n = 0; n < 10_000; n++) {
      signal.advance();
      filter.predict(Filters.step(signal.x));
      filter.learn(-0.4 * signal.x[0]);
    }
    assertThat(filter.weights()).containsExactly(new double[] {-0.4, 0, 0}, within(1e-6));
  }

  @ParameterizedTest
  @ValueSource(doubles = {1.8, 3.4, 100})
  void aTotalThatFitsIsNeverReported(double total) {
    Filter filter = create(new Spec(Rule.EG, 3).eta(0.04 / total).u(total));
    for (int check = 0; check < 400; check++) {
      signal.train(filter, 256);
      assertThat(filter.fitWarning()).isEmpty();
    }
  }

  @ParameterizedTest
  @EnumSource(names = "AUTO", mode = EnumSource.Mode.EXCLUDE)
  void fadingWeightsEndAtZeroAndNotAmongTheSubnormals(Rule rule) {
    Filter filter = create(new Spec(rule, 3).eta(0.02).u(4).rls(0.95, 1).weights(1, -1, 1));
    for (int n = 0; n < 30_000; n++) {
      signal.advance();
      filter.predict(Filters.step(signal.x));
      filter.learn(0);
    }
    assertThat(filter.weights()).containsOnly(0);
  }

  @ParameterizedTest
  @ValueSource(doubles = {0, 1e-3})
  void nlmsIgnoresSilence(double epsilon) {
    Filter filter = create(new Spec(Rule.NLMS, 3).nlms(0.5, epsilon));
    filter.predict(Filters.step(new double[3]));
    filter.learn(1);
    assertThat(filter.weights()).containsOnly(0);
  }

  @Test
  void nlmsAtItsDefaultsKeepsSmallWeightsWhenAFaintSignalJumps() {
    for (double faint = 1e-12; faint < 1; faint *= 10) {
      Filter filter = Filters.create(FilterSpec.of(Rule.NLMS, 16), Shape.OWN_PAST);
      for (int n = 0; n <= 8; n++) {
        filter.predict(Filters.step(NO_X));
        filter.learn(n < 8 ? faint : 1);
      }
      assertThat(Arrays.stream(filter.weights()).map(Math::abs).max().orElseThrow()).isLessThan(1);
    }
  }

  @Test
  void rlsLearnsQuicklyAfterLongSilence() {
    Filter filter = create(new Spec(Rule.RLS, 3).rls(0.99, 0.01));
    for (int n = 0; n < 100_000; n++) {
      filter.predict(Filters.step(new double[3]));
      filter.learn(0);
    }
    signal.train(filter, 50);
    assertThat(filter.weights()).containsExactly(Signal.SYSTEM, within(0.05));
  }

  @Test
  void rlsGoesOnTrackingWhileOneInputIsIdle() {
    Filter filter = create(new Spec(Rule.RLS, 3).rls(0.99, 0.01));
    for (int n = 0; n < 51_000; n++) {
      signal.advance();
      signal.x[1] = 0;
      filter.predict(Filters.step(signal.x));
      filter.learn((n < 50_000 ? 1 : -1) * (signal.x[0] + signal.x[2]));
    }
    assertThat(filter.weights()).containsExactly(new double[] {-1, 0, -1}, within(1e-3));
  }

  @Test
  void rlsStaysAccurateOnFaintNoiseAboveALargeOffset() {
    Filter filter = Filters.create(FilterSpec.of(Rule.RLS, 16), Shape.OWN_PAST);
    Random random = new Random(5);
    double sum = 0;
    for (int n = -100_000; n < 50_000; n++) {
      double value = 101_325 + 0.001 * random.nextGaussian();
      double error = value - filter.predict(Filters.step(NO_X));
      filter.learn(value);
      sum += n < 0 ? 0 : error * error;
    }
    assertThat(sum / 50_000).isCloseTo(1e-6, withinPercentage(10));
  }

  private Filter create(Spec spec) {
    return Filters.create(spec.build(), signal.shape);
  }

  private Filter restore(Filter saved, Spec spec) {
    Filter filter = create(spec);
    filter.load(new SavedSections(new StateReader(save(saved))));
    return filter;
  }

  private static byte[] save(Filter filter) {
    StateWriter out = new StateWriter();
    filter.save(out);
    return out.take();
  }
}
