package io.tapline.lab;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.OptionalLong;
import java.util.SplittableRandom;
import java.util.function.IntToDoubleFunction;
import org.junit.jupiter.api.Test;

class ConvergenceTest {
  @Test
  void findsWhereANoisyCurveCrossesTheLevel() {
    SplittableRandom random = new SplittableRandom(1);
    OptionalLong found =
        samplesToOne(n -> Math.pow(random.nextGaussian(), 2) * Math.exp((5000 - n) / 500.0));
    assertThat(found.orElseThrow()).isBetween(4700L, 5300L);
  }

  @Test
  void aHugeFirstErrorDoesNotHideThatTheCurveStaysUp() {
    assertThat(samplesToOne(n -> n == 0 ? 1e30 : 2)).isEmpty();
  }

  @Test
  void aRunawayHasNotConverged() {
    assertThat(samplesToOne(n -> n < 100 ? 0 : Double.NaN)).isEmpty();
  }

  private static OptionalLong samplesToOne(IntToDoubleFunction loss) {
    Convergence convergence = new Convergence();
    for (int n = 0; n < 10_000; n++) {
      convergence.add(loss.applyAsDouble(n), 1);
    }
    return convergence.samples();
  }
}
