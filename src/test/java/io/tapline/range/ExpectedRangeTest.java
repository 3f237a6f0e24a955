package io.tapline.range;

import static io.tapline.testing.Feed.coverage;
import static io.tapline.testing.Feed.run;
import static io.tapline.testing.Feed.samples;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import io.tapline.channel.Result;
import io.tapline.channel.Sample;
import java.math.BigDecimal;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.function.IntToDoubleFunction;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ExpectedRangeTest {
  private static final int LENGTH = 12_000;

  private final Random random = new Random(4);
  private final Map<String, IntToDoubleFunction> signals =
      Map.of(
          "noise", n -> gaussian(n),
          "heavy tails", n -> gaussian(n) / gaussian(-n - 1),
          "skewed", n -> Math.exp(2 * gaussian(n)),
          "a ramp", n -> n / 1e4 + 0.001 * gaussian(n),
          "changing noise", n -> gaussian(n) * Math.pow(30, n / 1000 % 3 - 2),
          "counts", n -> Math.floor(2 * Math.abs(gaussian(n))));

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "rule: auto                          | 0.9  | 0.02",
        "rule: auto, coverage: 0.5           | 0.5  | 0.03",
        "rule: auto, coverage: 0.99          | 0.99 | 0.005",
        "rule: two-step-eg                   | 0.9  | 0.02",
        "rule: nlms                          | 0.9  | 0.02",
        "rule: rls, coverage: 0.8            | 0.8  | 0.03",
        "rule: gd, eta: 1e-12                | 0.9  | 0.03"
      })
  void holdsItsCoverageOnAnyData(String model, double wanted, double slack) {
    signals.forEach((name, signal) -> {
      List<Result> results =
          run("{" + model + "}", samples(LENGTH, n -> Sample.of("", n, signal.applyAsDouble(n))));
      assertThat(coverage(results.subList(LENGTH / 3, LENGTH)))
          .as(name)
          .isCloseTo(wanted, within(slack));
    });
  }

  @Test
  void isAboutAsNarrowAsTheNoiseAllowsSoonAfterAnUpset() {
    List<Result> results =
        run("", samples(3000, n -> Sample.of("", n, gaussian(n) * (n < 1000 ? 1e12 : 1))));
    assertThat(
            results.subList(2000, 3000).stream()
                .mapToDouble(result -> result.upper() - result.lower())
                .average()
                .orElseThrow())
        .isBetween(2.8, 3.8);
  }

  @Test
  void isAbsentWithThePrediction() {
    Result first = run("", List.of(Sample.of("", 0, 5))).get(0);
    assertThat(List.of(first.lower(), first.upper())).containsOnly(Double.NaN);
  }

  @Test
  void isRoundedOutwardsByUnderAHundredthOfItsWidth() {
    for (int run = 0; run < 10_000; run++) {
      double width = Math.pow(10, random.nextDouble(-30, 30));
      double end = width * random.nextGaussian() * Math.pow(10, random.nextInt(18));
      double slack = width / 100 + 2 * Math.ulp(end);
      assertThat(Rounding.down(end, width)).isBetween(end - slack, end);
      assertThat(Rounding.up(end, width)).isBetween(end, end + slack);
    }
    assertThat(BigDecimal.valueOf(Rounding.down(71.23456, 0.5))).hasToString("71.234");
  }

  private static double gaussian(int n) {
    return new SplittableRandom(n).nextGaussian();
  }
}
