package io.tapline.learner;

import static io.tapline.testing.Feed.model;
import static io.tapline.testing.Feed.mse;
import static io.tapline.testing.Feed.run;
import static io.tapline.testing.Feed.samples;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import io.tapline.channel.Channel;
import io.tapline.channel.ChannelSummary;
import io.tapline.channel.Event;
import io.tapline.channel.Result;
import io.tapline.channel.Sample;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class OwnPastTest {
  private static final int LENGTH = 12_000;

  private final double[] far = new Random(8).doubles(LENGTH + 5, -1, 1).toArray();

  @ParameterizedTest
  @ValueSource(strings = {"auto", "gd", "egu", "eg", "two-step", "two-step-eg"})
  void anEchoCancellerKeepsTheNearTalker(String rule) {
    List<Result> results = run("rule: " + rule, echo(0.3));
    assertThat(gainOfNearTalker(results)).isCloseTo(1, within(0.05));
    assertThat(mse(results, LENGTH / 2, LENGTH)).isLessThan(1.1 * 0.3 * 0.3);
    assertThat(gainOfNearTalker(run("{own-past: true, rule: " + rule + "}", echo(0.3))))
        .isLessThan(0.3);
  }

  @Test
  void regressorsComeWithTheOwnPastUnlessThatIsTurnedOff() {
    List<Sample> samples =
        samples(
            LENGTH, n -> Sample.of("", n, 50 + 2 * far[n] + 0.3 * near(n)).withRegressors(far[n]));
    assertThat(gainOfNearTalker(run("", samples))).isLessThan(0.1);
    assertThat(gainOfNearTalker(run("own-past: false", samples))).isCloseTo(1, within(0.05));
  }

  @Test
  void theWeightsAreTheEchoPath() {
    Channel channel = new Channel(model("taps: 6"));
    run(channel, echo(0.01));
    assertThat(ChannelSummary.of(channel.save()).orElseThrow().weights())
        .containsExactly(new double[] {0, 0, 0.6, 0, 0, -0.3}, within(0.01));
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void aChangeOfTheSettingKeepsTheEchoPathAndRaisesNoAlarm(boolean before) {
    List<Sample> samples = echo(0.01);
    Channel channel = new Channel(model("own-past: " + before));
    run(channel, samples.subList(0, 5000));
    channel.reconfigure(model("own-past: " + !before));
    List<Result> results = run(channel, samples.subList(5000, 6000));
    assertThat(mse(results, 0, 20)).isLessThan(3 * 0.01 * 0.01);
    assertThat(results).noneMatch(result -> result.alarm() || result.event() != Event.NONE);
  }

  @Test
  void aFixedStepRuleRefusesTheSetting() {
    assertThatThrownBy(() -> model("{rule: nlms, own-past: true}"))
        .hasMessageContaining("own-past does not apply to nlms");
  }

  private List<Sample> echo(double talker) {
    return samples(
        LENGTH,
        n ->
            Sample.of("", n, 0.6 * far[n + 3] - 0.3 * far[n] + talker * near(n))
                .withReference(far[n + 5]));
  }

  /** Of unit power, and easy to predict from its own past. */
  private static double near(long n) {
    return Math.sin(0.21 * n) + Math.sin(0.47 * n);
  }

  private static double gainOfNearTalker(List<Result> results) {
    return results.subList(LENGTH / 2, LENGTH).stream()
            .mapToDouble(result -> result.residual() * near(result.time()))
            .average()
            .orElseThrow()
        / 0.3;
  }
}
