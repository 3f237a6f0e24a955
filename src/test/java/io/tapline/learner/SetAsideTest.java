package io.tapline.learner;

import static io.tapline.testing.Feed.model;
import static io.tapline.testing.Feed.mse;
import static io.tapline.testing.Feed.run;
import static io.tapline.testing.Feed.samples;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import io.tapline.channel.Channel;
import io.tapline.channel.ChannelSummary;
import io.tapline.channel.Control;
import io.tapline.channel.Event;
import io.tapline.channel.Model;
import io.tapline.channel.Output;
import io.tapline.channel.Result;
import io.tapline.channel.Sample;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SetAsideTest {
  private final Random random = new Random(9);

  @ParameterizedTest
  @CsvSource({
    "rule: auto, 0, 6, 0",
    "rule: auto, 0, 500, 401",
    "rule: auto, 3, 6, 2",
    "rule: nlms, 0, 6, 0",
    "rule: nlms, 0, 500, 401",
    "rule: eg, 1, 50, 46"
  })
  void samplesOfAnotherShapeLeaveTheWeights(String rule, int width, int count, int results) {
    Model model = model(rule);
    Channel channel = new Channel(model);
    run(channel, driven(2000));
    double[] learned = ChannelSummary.of(channel).orElseThrow().weights();

    List<Output> odd =
        samples(count, n -> Sample.of("", 0, n).withRegressors(new double[width])).stream()
            .map(channel::process)
            .toList();
    Channel restored = Channel.restore(channel.save(), model);
    List<Result> after = run(restored, driven(20));

    assertThat(odd).filteredOn(Result.class::isInstance).hasSize(results);
    assertThat(after).allMatch(result -> result.event() == Event.NONE);
    assertThat(mse(after, 0, 20)).isLessThan(0.001);
    assertThat(ChannelSummary.of(restored).orElseThrow().weights())
        .containsExactly(learned, within(0.05));
  }

  @Test
  void aFrozenModelReturnsFrozen() {
    Channel channel = new Channel(Model.DEFAULT);
    run(channel, driven(100));
    channel.control(Control.Action.FREEZE);
    samples(200, n -> Sample.of("", 0, n)).forEach(channel::process);
    assertThat(ChannelSummary.of(channel).orElseThrow().frozen()).isFalse();
    Channel restored = Channel.restore(channel.save(), Model.DEFAULT);
    run(restored, driven(1));
    assertThat(ChannelSummary.of(restored).orElseThrow().frozen()).isTrue();
  }

  @Test
  void aResetForgetsWhatWasSetAsideToo() {
    Channel channel = new Channel(Model.DEFAULT);
    run(channel, driven(100));
    samples(200, n -> Sample.of("", 0, n)).forEach(channel::process);
    channel.control(Control.Action.RESET);
    channel.process(Sample.of("", 0, 1));
    assertThat(channel.process(driven(1).get(0))).isNotInstanceOf(Result.class);
  }

  private List<Sample> driven(int count) {
    return samples(
        count,
        n -> {
          double[] x = {random.nextGaussian(), random.nextGaussian()};
          return Sample.of("", 0, 2 * x[0] - x[1] + 0.01 * random.nextGaussian()).withRegressors(x);
        });
  }
}
