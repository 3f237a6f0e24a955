package io.tapline.filter;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import io.tapline.channel.Channel;
import io.tapline.channel.ChannelSummary;
import io.tapline.channel.Sample;
import io.tapline.testing.Feed;
import java.util.List;
import java.util.Random;
import java.util.function.IntToDoubleFunction;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The weights and the intercept that {@code inspect} prints give the next prediction. */
class InterceptTest {
  private static final int COUNT = 3000;

  private final Random random = new Random(1);

  @ParameterizedTest
  @ValueSource(strings = {"{}", "{own-past: false}", "{rule: egu}"})
  void withRegressors(String model) {
    List<Sample> samples =
        Feed.samples(
            COUNT + 1,
            n -> {
              double x = 50 + 5 * random.nextGaussian();
              return Sample.of("a", n, 100 + 2 * x + 0.1 * random.nextGaussian()).withRegressors(x);
            });

    ChannelSummary summary = assertPrediction(model, samples, i -> samples.getLast().x()[i], 0.05);

    assertThat(summary.intercept()).isCloseTo(100, within(1.0));
  }

  @ParameterizedTest
  @ValueSource(strings = {"{seasons: false}", "{rule: eg}", "{rule: nlms}"})
  void onItsOwnPastAfterAStep(String model) {
    List<Sample> samples =
        Feed.samples(
            COUNT + 1,
            n ->
                Sample.of(
                    "a", n, (n < 1000 ? 20 : 900) + Math.sin(n) + 0.1 * random.nextGaussian()));

    assertPrediction(model, samples, i -> samples.get(COUNT - 1 - i).value(), 1e-6);
  }

  private static ChannelSummary assertPrediction(
      String model, List<Sample> samples, IntToDoubleFunction input, double tolerance) {
    Channel channel = new Channel(Feed.model(model));
    Feed.run(channel, samples.subList(0, COUNT));
    ChannelSummary summary = ChannelSummary.of(channel.save()).orElseThrow();
    double sum = summary.intercept();
    for (int i = 0; i < summary.weights().length; i++) {
      sum += summary.weights()[i] * input.applyAsDouble(i);
    }
    assertThat(sum)
        .isCloseTo(
            Feed.run(channel, samples.subList(COUNT, COUNT + 1)).getFirst().prediction(),
            within(tolerance));
    return summary;
  }
}
