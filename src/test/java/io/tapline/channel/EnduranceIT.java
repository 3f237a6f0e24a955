package io.tapline.channel;

import static org.assertj.core.api.Assertions.assertThat;

import io.tapline.config.Models;
import io.tapline.filter.Shape;
import java.util.Arrays;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** One channel over as many samples as months bring. */
@Tag("long")
class EnduranceIT {
  private static final int BLOCK = 100_000;
  private static final double NOISE = 0.01;

  @ParameterizedTest
  @ValueSource(
      strings = {
        "{rule: auto}",
        "{rule: eg, eta: 0.001, u: 4}",
        "{rule: two-step-eg, eta: 0.001, u: 4}"
      })
  void staysAccurateOverAHundredMillionSamples(String model) {
    Channel channel = new Channel(Models.parse(model).forChannel(""));
    SplittableRandom random = new SplittableRandom(1);
    channel.process(echo(random));
    for (int done = BLOCK; done < 100_000_000; done += BLOCK) {
      BlockResult result = (BlockResult) channel.process(echo(random));
      double mse = Arrays.stream(result.residuals()).map(e -> e * e).average().orElseThrow();
      assertThat(mse / (NOISE * NOISE)).as("after %d samples", done).isBetween(0.95, 1.2);
    }
  }

  @Test
  void countsPastTwoToTheThirtyFirst() {
    Channel channel =
        new Channel(Models.parse("{rule: gd, taps: 4, eta: 0.01, decay: 1e9}").forChannel(""));
    Block block = echo(new SplittableRandom(1));
    long done = 0;
    for (; done <= 1L << 31; done += BLOCK) {
      channel.process(block);
    }
    BlockResult last = (BlockResult) channel.process(block);
    assertThat(last.n()).isEqualTo(done + 1);
    assertThat(last.mse()).isLessThan(2 * NOISE * NOISE);
  }

  /** The block ends in silence, so that any block may follow it. */
  private static Block echo(SplittableRandom random) {
    double[] x = new double[BLOCK];
    double[] values = new double[BLOCK];
    for (int i = 0; i < BLOCK; i++) {
      x[i] = i < BLOCK - 3 ? random.nextGaussian() : 0;
      values[i] = 0.8 * x[i] - (i < 3 ? 0 : 0.5 * x[i - 3]) + NOISE * random.nextGaussian();
    }
    return new Block("a", 0, 0, values, Shape.REFERENCE, x, Block.Encoding.FLOAT64, Origin.NONE);
  }
}
