package io.tapline.lab.tune;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tapline.channel.Block;
import io.tapline.channel.Origin;
import io.tapline.channel.Reject;
import io.tapline.channel.Sample;
import io.tapline.filter.Shape;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class RecorderTest {
  private final List<Reject> rejects = new ArrayList<>();
  private final Recorder recorder = new Recorder(100_000, rejects::add);

  @Test
  void keepsTheLongestRunOfAChannelThatChangesShape() {
    IntStream.range(0, 10).forEach(n -> recorder.accept(Sample.of("c", n, n)));
    IntStream.range(10, 100).forEach(n -> recorder.accept(Sample.of("c", n, n).withReference(1)));
    IntStream.range(100, 120).forEach(n -> recorder.accept(Sample.of("c", n, n)));
    RecordedChannel series = recorder.finish().get(0);

    assertThat(series.shape).isEqualTo(Shape.REFERENCE);
    assertThat(series.firstN).isEqualTo(11);
    assertThat(series.value(0)).isEqualTo(14);
    assertThat(series.size()).isEqualTo(86);
    assertThat(rejects).hasSize(8);
    assertThat(recorder.cutShort()).isFalse();
  }

  @Test
  void aBlockCountsAsItsSamples() {
    double[] x = {1, 2, 3, 4};
    recorder.accept(
        new Block(
            "c",
            0,
            0,
            new double[] {8, 9},
            Shape.regressors(2),
            x,
            Block.Encoding.JSON,
            Origin.NONE));
    Sample second = recorder.finish().get(0).sample(1);

    assertThat(second.value()).isEqualTo(9);
    assertThat(second.x()).containsExactly(3, 4);
  }

  @Test
  void pastItsBudgetEveryChannelKeepsAnUnbrokenStart() {
    for (String channel : List.of("a", "b", "c")) {
      IntStream.range(0, 80_000).forEach(n -> recorder.accept(Sample.of(channel, n, n)));
    }
    List<RecordedChannel> kept = recorder.finish();

    assertThat(recorder.cutShort()).isTrue();
    assertThat(kept.stream().mapToInt(RecordedChannel::numbers).sum()).isBetween(70_000, 100_000);
    assertThat(kept)
        .hasSize(3)
        .allMatch(s -> s.size() > 10_000 && s.value(s.size() - 1) == s.size() - 1);
  }

  @Test
  void refusesTooManyChannels() {
    IntStream.range(0, Recorder.MAX_CHANNELS)
        .forEach(c -> recorder.accept(Sample.of("c" + c, 0, 0)));
    assertThatThrownBy(() -> recorder.accept(Sample.of("last", 0, 0)))
        .hasMessageContaining("at most 20000 channels");
  }
}
