package io.tapline.mse;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import java.util.Arrays;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RollingMseTest {
  @ParameterizedTest
  @ValueSource(ints = {1, 2, 7, 100, 127, 128, 129, 256, 257, 400})
  void isTheMeanOfTheWindowWhateverTheSizes(int window) {
    Random random = new Random(window);
    double[] squares = new double[1000];
    RollingMse mse = new RollingMse(window, MsePageStore.inMemory());
    assertThat(mse.mean()).isNaN();
    for (int i = 0; i < squares.length; i++) {
      double residual = random.nextGaussian() * Math.pow(10, random.nextInt(40) - 20);
      squares[i] = residual * residual;
      mse.add(residual);
      double expected =
          Arrays.stream(squares, Math.max(0, i + 1 - window), i + 1).average().orElseThrow();
      assertThat(mse.mean()).isCloseTo(expected, withinPercentage(1e-11));
    }
  }

  @Test
  void aSpikeLeavesNoTrace() {
    RollingMse mse = new RollingMse(100, MsePageStore.inMemory());
    for (int i = 0; i < 137; i++) {
      mse.add(i == 37 ? 1e9 : 0.1);
    }
    assertThat(mse.mean()).isGreaterThan(1e15);
    mse.add(0.1);
    assertThat(mse.mean()).isCloseTo(0.01, withinPercentage(1e-11));
  }
}
