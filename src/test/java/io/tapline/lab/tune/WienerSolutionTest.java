package io.tapline.lab.tune;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import io.tapline.filter.Shape;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class WienerSolutionTest {
  private static final int TAPS = 5;

  private final SplittableRandom random = new SplittableRandom(1);

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void aDelayLineHasTheMomentsOfItsRowsWrittenOut(boolean ownPast) {
    RecordedChannel line = new RecordedChannel("c", ownPast ? Shape.OWN_PAST : Shape.REFERENCE, 1);
    RecordedChannel rows = new RecordedChannel("c", Shape.regressors(TAPS), 1);
    for (int n = 0; n < 300; n++) {
      line.add(n, 50 + n * random.nextDouble(), new double[] {random.nextGaussian() - 7}, 0);
      if (n >= TAPS) {
        double[] row = new double[TAPS];
        for (int i = 0; i < TAPS; i++) {
          row[i] = ownPast ? line.value(n - 1 - i) : line.x(n - i, 0);
        }
        rows.add(n, line.value(n), row, 0);
      }
    }
    Moments quick = new Moments(line, TAPS);
    Moments direct = new Moments(rows, TAPS);

    assertThat(quick.mean).containsExactly(direct.mean, within(1e-9));
    for (int i = 0; i <= TAPS; i++) {
      assertThat(quick.covariance[i]).containsExactly(direct.covariance[i], within(1e-9));
    }
  }

  @Test
  void findsTheWeightsUnderAnOffsetOfABillion() {
    RecordedChannel series = new RecordedChannel("c", Shape.regressors(2), 1);
    for (int n = 0; n < 5000; n++) {
      double[] x = {1e9 + random.nextGaussian(), 1e9 + random.nextGaussian()};
      series.add(n, 3 * x[0] - 0.5 * x[1] + 0.1 * random.nextGaussian(), x, 0);
    }
    BestFit fit = new BestFit(series, new Moments(series, TAPS));

    assertThat(fit.target).containsExactly(new double[] {3, -0.5}, within(0.01));
    assertThat(fit.leastMse).isCloseTo(0.01, within(0.001));
  }

  @Test
  void aConstantIsTheInterceptTwinsShareAndADeadInputGetsNothing() {
    RecordedChannel series = new RecordedChannel("c", Shape.regressors(4), 1);
    for (int n = 0; n < 5000; n++) {
      double twin = random.nextGaussian();
      series.add(n, 7 + 2 * twin, new double[] {0.1, twin, twin, 0}, 0);
    }
    assertThat(WienerSolution.target(new Moments(series, TAPS)))
        .containsExactly(new double[] {70, 1, 1, 0}, within(1e-3));
  }
}
