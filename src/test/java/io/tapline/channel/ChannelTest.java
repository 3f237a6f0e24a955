package io.tapline.channel;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tapline.channel.Control.Action;
import io.tapline.config.Models;
import io.tapline.filter.Shape;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ChannelTest {
  private static final String GD = "{rule: gd, taps: 4, eta: 0.01}";

  private final Random random = new Random(1);

  @Test
  void onlyTheSampleAtABackwardStepIsLate() {
    Channel channel = new Channel(Model.DEFAULT);
    long year = 365L * 86_400_000;
    List<Event> events =
        LongStream.of(4_000_000, 4_000_000, 700_000, 700_001, year, 700_002, Timed.NO_TIME, 700_003)
            .mapToObj(time -> result(channel, Sample.of("a", time, 1)).event())
            .toList();
    assertThat(IntStream.range(0, events.size()).filter(i -> events.get(i) == Event.LATE))
        .containsExactly(2, 5);
  }

  @ParameterizedTest
  @ValueSource(doubles = {Double.NaN, Double.POSITIVE_INFINITY, -1e101})
  void anUnusableNumberIsRejectedAndChangesNothing(double number) {
    Channel channel = trained(GD);
    byte[] before = channel.save();
    assertThat(((Reject) channel.process(Sample.of("a", 0, number))).reason())
        .isEqualTo(Reject.Reason.BAD_VALUE);
    assertThat(((Reject) channel.process(sample().withReference(number))).reason())
        .isEqualTo(Reject.Reason.BAD_X);
    assertThat(channel.save()).isEqualTo(before);
  }

  @Test
  void aNewLengthOfXIsRejectedUntilItPersists() {
    Channel channel = new Channel(Model.DEFAULT);
    channel.process(sample().withRegressors(1, 2, 3));
    for (int round = 0; round < 2; round++) {
      assertThat(result(channel, sample().withRegressors(1, 2, 3)).event()).isEqualTo(Event.NONE);
      for (int i = 1; i < Channel.SHAPE_PATIENCE; i++) {
        channel = Channel.restore(channel.save(), Model.DEFAULT);
        assertThat(((Reject) channel.process(sample().withRegressors(1, 2))).message())
            .contains("length 2", "length 3");
      }
    }
    Result restarted = result(channel, sample().withRegressors(1, 2));
    assertThat(restarted.event()).isEqualTo(Event.RESET);
    assertThat(restarted.n()).isEqualTo(4);
  }

  @Test
  void freezeKeepsTheWeightsUntilResumeAndResetForgetsThem() {
    Channel channel = trained(GD);
    double[] learned = weights(channel);
    channel.control(Action.FREEZE);
    channel = Channel.restore(channel.save(), model(GD));
    assertThat(result(channel, sample()).prediction()).isNotZero();
    assertThat(weights(channel)).isEqualTo(learned);

    channel.control(Action.RESUME);
    channel.process(sample());
    assertThat(weights(channel)).isNotEqualTo(learned);

    channel.control(Action.RESET);
    Result first = result(Channel.restore(channel.save(), model(GD)), sample());
    assertThat(List.of(first.event(), first.n(), first.prediction()))
        .containsExactly(Event.RESET, 303L, 0.0);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "{rule: gd, taps: 4, eta: 0.002, leak: 0.001}            | true",
        "{rule: gd, taps: 4, eta: 0.01, mse-window: 7}           | true",
        "{rule: gd, eta: 0.01, weights: [1,1,1,1], sensitivity: 2} | true",
        "{rule: gd, taps: 5, eta: 0.01}                          | false",
        "{rule: egu, taps: 4, eta: 0.01}                         | false",
        "{rule: gd, taps: 4}                                     | false",
      })
  void changedSettingsKeepWhatStillApplies(String changed, boolean kept) {
    Channel channel = trained(GD);
    Channel restarted = Channel.restore(channel.save(), model(changed));
    Sample next = sample();

    Result result = result(restarted, next);

    assertThat(result.n()).isEqualTo(301);
    assertThat(result.event()).isEqualTo(kept ? Event.NONE : Event.RESET);
    assertThat(result.prediction() == result(channel, next).prediction()).isEqualTo(kept);
  }

  @Test
  void aBlockGivesTheNumbersOfItsSamples() {
    double[] values = random.doubles(2000).toArray();
    double[] x = random.doubles(4000).toArray();
    values[1500] = 1000;
    Channel singly = new Channel(Model.DEFAULT);
    List<Result> results =
        IntStream.range(0, values.length)
            .mapToObj(i ->
                result(singly, Sample.of("a", 0, values[i]).withRegressors(x[2 * i], x[2 * i + 1])))
            .toList();

    BlockResult block =
        (BlockResult)
            new Channel(Model.DEFAULT)
                .process(
                    new Block(
                        "a",
                        0,
                        1000,
                        values,
                        Shape.regressors(2),
                        x,
                        Block.Encoding.JSON,
                        Origin.NONE));

    assertThat(block.residuals())
        .isEqualTo(results.stream().mapToDouble(Result::residual).toArray());
    assertThat(block.mse()).isEqualTo(results.get(1999).mse());
    assertThat(block.alarms())
        .contains(1500)
        .isEqualTo(IntStream.range(0, 2000).filter(i -> results.get(i).alarm()).toArray());
    BlockResult second = block.halves().get(1);
    assertThat(second.alarms()).contains(500);
    assertThat(List.of(second.n(), second.block().time())).containsExactly(1001L, 1000L);
    assertThat(second.residuals()).isEqualTo(Arrays.copyOfRange(block.residuals(), 1000, 2000));
  }

  @Test
  void countsPastTwoToTheThirtyFirst() {
    Channel channel = trained("");
    channel.count = Integer.MAX_VALUE;
    assertThat(result(Channel.restore(channel.save(), Model.DEFAULT), sample()).n())
        .isEqualTo(1L << 31);
  }

  @Test
  void stateOfANewerFormatIsRefused() {
    byte[] state = trained(GD).save();
    state[0]++;
    assertThatThrownBy(() -> Channel.restore(state, Model.DEFAULT))
        .hasMessageContainingAll("format version " + (ChannelLayout.VERSION + 1), "newer release");
  }

  private Channel trained(String settings) {
    Channel channel = new Channel(model(settings));
    for (int i = 0; i < 300; i++) {
      channel.process(sample());
    }
    return channel;
  }

  private Sample sample() {
    return Sample.of("a", 0, 1 + random.nextGaussian());
  }

  private static Model model(String settings) {
    return Models.parse(settings).forChannel("a");
  }

  private static Result result(Channel channel, Sample sample) {
    return (Result) channel.process(sample);
  }

  private static double[] weights(Channel channel) {
    return ChannelSummary.of(channel.save()).orElseThrow().weights();
  }
}
