package io.tapline.learner;

import static io.tapline.testing.Feed.HOUR;
import static io.tapline.testing.Feed.mse;
import static io.tapline.testing.Feed.run;
import static io.tapline.testing.Feed.samples;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertAll;

import io.tapline.channel.Result;
import io.tapline.channel.Sample;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Holds {@code auto} to the recoveries that docs/auto.md promises. */
class UpsetTest {
  private static final int RUNS = Integer.getInteger("upsets", 300);
  private static final int AFTER = 4000;

  @Test
  void aSignalNear20AfterOneNear1e18IsLearned() {
    SplittableRandom random = new SplittableRandom(1);
    List<Result> results =
        run(
            "",
            samples(
                1000,
                n ->
                    Sample.of(
                        "",
                        n,
                        n < 100
                            ? 1.7e18 + 1e9 * n
                            : 20 + 5 * Math.sin(n / 5.0) + 0.01 * random.nextGaussian())));
    assertThat(mse(results, 400, 1000)).isLessThan(lastValueMse(results, 400, 1000) / 100);
  }

  @Test
  void aSpikeInAConstantLeavesNoTrace() {
    List<Result> results = run("", samples(1200, n -> Sample.of("", n, n == 1000 ? 1e6 : 5)));
    assertThat(mse(results, 1002, 1200)).isZero();
  }

  @Test
  void everyRecoveryKeepsThePromise() {
    assertAll(IntStream.range(0, RUNS).mapToObj(seed -> () -> checkRecovery(seed)));
  }

  private static void checkRecovery(int seed) {
    SplittableRandom random = new SplittableRandom(seed);
    int start = random.nextBoolean() ? random.nextInt(20) : random.nextInt(200, 1500);
    int length = new int[] {1, 1, 2, 5, 30, 100, 400}[random.nextInt(7)];
    int end = start + length;
    double[] clean = signal(random, end + AFTER);
    double[] values = clean.clone();
    double size = Math.pow(10, random.nextDouble(2, random.nextBoolean() ? 7 : 90));
    int kind = random.nextInt(4);
    for (int n = start; n < end; n++) {
      values[n] =
          switch (kind) {
            case 0 -> clean[n] + size;
            case 1 -> size;
            case 2 -> size * random.nextGaussian();
            default -> size * (1000 + n);
          };
    }
    long step = random.nextBoolean() ? 1 : HOUR;
    List<Sample> samples = samples(values.length, n -> Sample.of("", n * step, values[n]));
    List<Result> upset = run("", samples);
    List<Result> calm = run("", samples(values.length, n -> Sample.of("", n * step, clean[n])));

    String name =
        "seed %d: %d of kind %d and size %g at %d".formatted(seed, length, kind, size, start);
    if (length == 1 && start >= 200) {
      assertThat(mse(upset, end + 1, end + 200))
          .as("after the spike of " + name)
          .isLessThanOrEqualTo(1.5 * mse(calm, end + 1, end + 200) + 1e-12);
    }
    boolean mayPassForASeason = start < 200 || length > 100;
    assertThat(
            mse(mayPassForASeason ? run("seasons: false", samples) : upset, end + 100, end + 300))
        .as("100 samples after " + name)
        .isLessThanOrEqualTo(4 * lastValueMse(upset, end + 100, end + 300) + 1e-12);
    assertThat(mse(upset, end + 3000, end + AFTER))
        .as("3,000 samples after " + name)
        .isLessThanOrEqualTo(2 * mse(calm, end + 3000, end + AFTER) + 1e-12);
  }

  /**
   * Noise, a walk, a resonance, a tone, a counter, a coarse sensor or a constant; all of size 1.
   */
  private static double[] signal(SplittableRandom random, int length) {
    int kind = random.nextInt(7);
    double offset = random.nextBoolean() ? 0 : 1000 * random.nextGaussian();
    double turn = random.nextDouble(0.05, 1);
    double[] values = new double[length];
    for (int n = 2; n < length; n++) {
      double noise = random.nextGaussian();
      values[n] =
          switch (kind) {
            case 0 -> noise;
            case 1 -> values[n - 1] + noise;
            case 2 -> 1.8 * Math.cos(turn) * values[n - 1] - 0.81 * values[n - 2] + noise / 3;
            case 3 -> Math.sin(turn * n) + 0.02 * noise;
            case 4 -> values[n - 1] + 1 + 0.1 * noise;
            case 5 -> Math.rint(3 * Math.sin(turn * n / 10) + 0.1 * noise);
            default -> 0;
          };
    }
    return Arrays.stream(values).map(value -> value + offset).toArray();
  }

  private static double lastValueMse(List<Result> results, int from, int to) {
    return IntStream.range(from, to)
        .mapToDouble(n -> Math.pow(results.get(n).value() - results.get(n - 1).value(), 2))
        .average()
        .orElseThrow();
  }
}
