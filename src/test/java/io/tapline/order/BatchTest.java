package io.tapline.order;

import static java.util.stream.Collectors.groupingBy;
import static org.assertj.core.api.Assertions.assertThat;

import io.tapline.channel.Control;
import io.tapline.channel.Origin;
import io.tapline.channel.Sample;
import io.tapline.channel.Timed;
import io.tapline.config.Models;
import io.tapline.filter.Shape;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;

class BatchTest {
  @Test
  void eachChannelGetsItsOwnInputsInOrderAndMemoryStaysBounded() {
    Random random = new Random(1);
    List<Timed> given = new ArrayList<>();
    List<Timed> passed = new ArrayList<>();
    Batch batch =
        new Batch(
            passed::add,
            new LiveChannels(Models.parse(""), ChannelLimit.ofCount(1)),
            new Batch.Bounds(100_000, Duration.ofMinutes(1)));
    for (int n = 0; n < 20_000; n++) {
      String channel = "c" + random.nextInt(50);
      int oddity = random.nextInt(200);
      Origin origin =
          new Origin(
              oddity == 0 ? "b" : "a",
              oddity == 1 ? 1 : 0,
              oddity == 5 ? random.nextLong() : n,
              Map.of("site", oddity == 2 ? "x" : "y"));
      long time =
          oddity == 6 ? Timed.NO_TIME : oddity == 7 ? random.nextLong() : random.nextInt(1 << 30);
      Sample sample =
          new Sample(channel, time, random.nextGaussian(), Shape.OWN_PAST, Sample.NO_X, origin);
      given.add(
          oddity == 3
              ? sample.withReference(1)
              : oddity == 4 ? Control.mute(channel, Duration.ZERO) : sample);
      batch.accept(given.getLast());
      assertThat(given.size() - passed.size()).isLessThan(100_000 / 16);
    }
    batch.flush();

    assertThat(passed).isNotEqualTo(given);
    assertThat(passed.stream().collect(groupingBy(Timed::channel)))
        .isEqualTo(given.stream().collect(groupingBy(Timed::channel)));
  }
}
