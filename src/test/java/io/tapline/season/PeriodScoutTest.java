package io.tapline.season;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import io.tapline.season.PeriodScout.Period;
import java.util.List;
import java.util.Objects;
import java.util.Random;
import java.util.function.IntToDoubleFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PeriodScoutTest {
  private final Random random = new Random(3);
  private double walk;

  @ParameterizedTest
  @CsvSource({"1, 7", "1, 37.3", "1, 200", "8, 611", "64, 5000"})
  void findsAPeriodThroughNoiseAndOutliers(int stride, double period) {
    List<Period> found =
        periods(
            stride,
            n ->
                (n % period < period / 3 ? 5 : 0)
                    + 10 * Math.sin(2 * Math.PI * n / period)
                    + (n % (400 * stride) == 5 ? 1000 : 0.2 * random.nextGaussian()));
    assertThat(found.getLast().samples()).isCloseTo(period, withinPercentage(1));
  }

  @Test
  void findsNoneInNoiseAWalkOrAConstant() {
    assertThat(periods(1, n -> random.nextGaussian())).isEmpty();
    assertThat(periods(8, n -> walk += random.nextGaussian())).isEmpty();
    assertThat(periods(1, n -> 5)).isEmpty();
  }

  private static List<Period> periods(int stride, IntToDoubleFunction value) {
    PeriodScout scout = new PeriodScout(stride);
    return IntStream.range(0, 2048 * stride)
        .mapToObj(n -> scout.add(value.applyAsDouble(n)))
        .filter(Objects::nonNull)
        .toList();
  }
}
