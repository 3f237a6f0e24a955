package io.tapline.season;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class GateTest {
  private final Gate gate = new Gate();

  @ParameterizedTest
  @CsvSource({"1, 1, true", "0.5, 0.5, true", "0, 0, false", "-1, 0, false"})
  void takesTheShareOfTheSeasonalLeadThatIsRight(double right, double share, boolean pays) {
    Random random = new Random(5);
    for (int n = 1; n <= 3000; n++) {
      double lead = random.nextGaussian();
      double value = right * lead + 0.5 * random.nextGaussian();
      gate.learn(value, value - gate.blend(0, lead), lead, false, n);
    }
    assertThat(gate.blend(0, 1)).isCloseTo(share, within(0.1));
    assertThat(gate.review()).isEqualTo(pays);
  }

  @Test
  void shutsForAWhileAfterAJumpThatNeitherSideForesaw() {
    IntStream.rangeClosed(1, 100).forEach(n -> gate.admits(1, 1, n));
    assertThat(gate.admits(1000, 1000, 101)).isFalse();
    assertThat(IntStream.range(102, 200).filter(n -> !gate.admits(1, 1, n))).hasSize(10);
    assertThat(gate.admits(1000, 1, 200)).isTrue();
  }
}
