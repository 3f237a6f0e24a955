package io.tapline.channel;

import static org.assertj.core.api.Assertions.assertThat;

import io.tapline.config.Models;
import io.tapline.filter.Shape;
import io.tapline.filter.Step;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A rejected sample must not put the reference signal's delay line out of step. */
class SkipTest {
  @ParameterizedTest
  @ValueSource(
      strings = {"rule: nlms, mu: 1", "rule: gd, eta: 0.05", "rule: rls", "rule: gd", "rule: auto"})
  void anEchoStaysCancelledAfterEachMissingValue(String model) {
    Channel channel = new Channel(Models.parse("{taps: 4, " + model + "}").forChannel(""));
    Random random = new Random(1);
    double[] far = random.doubles(6000, -1, 1).toArray();
    double worst = 0;
    for (int n = 3; n < far.length; n++) {
      double echo =
          n >= 5000 && n % 50 == 0 ? Double.NaN : far[n - 3] + 1e-3 * random.nextGaussian();
      if (channel.process(Sample.of("a", n, echo).withReference(far[n])) instanceof Result result
          && n >= 5000) {
        worst = Math.max(worst, Math.abs(result.residual()));
      }
    }
    assertThat(worst).isLessThan(0.1);
  }

  @Test
  void theLastReferenceStandsInForOneThatIsMissing() {
    Channel channel = new Channel(Models.parse("{rule: nlms, weights: [0, 1, 10]}").forChannel(""));
    channel.control(Control.Action.FREEZE);
    channel.process(Sample.of("a", 0, 0).withReference(7));

    channel.accept(new Skip("a", 1, Double.NaN, Origin.NONE));

    Result result = (Result) channel.process(Sample.of("a", 2, 0).withReference(1));
    assertThat(result.prediction()).isEqualTo(77);
    assertThat(result.n()).isEqualTo(2);
  }

  @Test
  void aStepTellsTheTimeOfEachSampleOfABlock() {
    Step step = new Step(new double[6], Shape.regressors(2), 1000, 4);

    assertThat(step.time()).isEqualTo(1000);
    assertThat(List.<Object>of(step.at(2).time(), step.from())).containsExactly(1500L, 4);
  }
}
