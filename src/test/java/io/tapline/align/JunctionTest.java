package io.tapline.align;

import static org.assertj.core.api.Assertions.assertThat;

import io.tapline.channel.Control;
import io.tapline.channel.Origin;
import io.tapline.channel.Reject;
import io.tapline.channel.Result;
import io.tapline.channel.Sample;
import io.tapline.channel.Skip;
import io.tapline.channel.Timed;
import io.tapline.filter.Shape;
import io.tapline.testing.Replay;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;

class JunctionTest {
  private static final String FLOW = "channels=[{match: '{pump}/flow', x: %s}]";

  @Test
  void xIsTheLatestValueAtOrBeforeTheSample() {
    Replay replay =
        replay(
            FLOW.formatted("['{pump}/rpm', air]"),
            "air 0 7, p/rpm 0 1, q/rpm 0 9, p/flow 5 0, p/flow 10 0, p/rpm 10 2, air 11 8, q/flow 12 0,"
                + " p/rpm 20 3, p/flow 9 0");

    assertThat(joined(replay))
        .containsExactly(
            "p/flow 5 [1.0, 7.0]",
            "p/flow 10 [2.0, 7.0]",
            "q/flow 12 [9.0, 8.0]",
            "p/flow 9 [1.0, 7.0]");
    assertThat(replay.of(Result.class)).hasSize(10);
  }

  @Test
  void anXThatIsAbsentOrTooOldIsARejectThatNamesIt() {
    Replay replay =
        replay(
            FLOW.formatted("'{pump}/rpm', x-age: 10ms"),
            "p/flow 0 0, p/rpm 1 5, p/flow 11 0, p/flow 12 0");

    assertThat(joined(replay)).containsExactly("p/flow 11 [5.0]");
    assertThat(replay.of(Reject.class))
        .map(Reject::message)
        .containsExactly(
            "channel 'p/flow': its x 'p/rpm' has had no sample yet",
            "channel 'p/flow': its x 'p/rpm' was last heard 11 ms before, more than x-age");
    assertThat(replay.aligned).filteredOn(Skip.class::isInstance).hasSize(2);
    assertThat(replay.aligned)
        .anyMatch(input -> input instanceof Sample one && one.shape().equals(Shape.REFERENCE));
  }

  @Test
  void aSourcesWrongClockIsPassedOver() {
    Replay replay =
        replay(
            FLOW.formatted("['{pump}/rpm']"),
            "p/rpm 1 1, p/rpm 999 2, p/rpm 3 3, p/rpm 2 4, p/flow 5 0");
    assertThat(joined(replay)).containsExactly("p/flow 5 [3.0]");
  }

  @Test
  void eachChannelMayBePredictedFromTheOthers() {
    Replay replay = replay("channels=[{match: '*', x: [a, b]}]", "a 0 1, b 0 2, c 0 3");
    assertThat(joined(replay)).containsExactly("a 0 [2.0]", "b 0 [1.0]", "c 0 [1.0, 2.0]");
  }

  @Test
  void anEarlierEntryHidesALaterOnesX() {
    Replay replay = replay("channels=[{match: b}, {match: '*', x: [a]}]", "a 0 1, b 0 2, c 0 3");
    assertThat(joined(replay)).containsExactly("c 0 [1.0]");
  }

  @Test
  void aControlKeepsItsPlaceAmongItsChannelsSamples() {
    Control reset = new Control("b", Timed.NO_TIME, Control.Action.RESET, Origin.NONE);
    List<Timed> inputs =
        List.of(Sample.of("a", 0, 1), Sample.of("b", 0, 2), reset, Sample.of("b", 1, 3));

    assertThat(new Replay(inputs, "channels=[{match: b, x: [a]}]").aligned.indexOf(reset))
        .isEqualTo(2);
  }

  /** Takes samples as "channel time value", with commas between. */
  private static Replay replay(String setting, String samples) {
    return new Replay(
        Arrays.stream(samples.split(", ", -1))
            .map(text -> text.split(" ", -1))
            .map(words ->
                Sample.of(words[0], Long.parseLong(words[1]), Double.parseDouble(words[2])))
            .toList(),
        setting);
  }

  private static List<String> joined(Replay replay) {
    return replay.aligned.stream()
        .filter(input -> input instanceof Sample sample && sample.x().length > 0)
        .map(Sample.class::cast)
        .map(sample -> sample.channel() + " " + sample.time() + " " + Arrays.toString(sample.x()))
        .toList();
  }
}
