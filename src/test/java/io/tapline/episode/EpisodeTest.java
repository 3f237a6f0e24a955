package io.tapline.episode;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import io.tapline.channel.Alarm;
import io.tapline.channel.Block;
import io.tapline.channel.BlockResult;
import io.tapline.channel.Channel;
import io.tapline.channel.Control;
import io.tapline.channel.Model;
import io.tapline.channel.Origin;
import io.tapline.channel.Reject;
import io.tapline.channel.Result;
import io.tapline.channel.Sample;
import io.tapline.channel.Timed;
import io.tapline.episode.Episode.Change;
import io.tapline.filter.Shape;
import io.tapline.testing.Feed;
import io.tapline.testing.Replay;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.function.IntToDoubleFunction;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class EpisodeTest {
  private final Random random = new Random(1);

  @Test
  void aSpikeOpensAndClosesAndAFarLargerOneInBetweenIsWorse() {
    Replay replay = new Replay(samples(1500, spikes(Map.of(1000, 60e3, 1003, 5e6))));

    List<Alarm> alarms = replay.of(Alarm.class);
    assertThat(replay.story()).hasSize(3).startsWith("a@1000 open 1000", "a@1000 worse 1003");
    assertThat(alarms.get(0).value()).isCloseTo(60e3, within(30.0));
    assertThat(alarms.get(0).expected()).isBetween(17.0, 23.0);
    assertThat(alarms.get(2).state()).isEqualTo(Change.CLOSED);
    assertThat(alarms.get(2).severity()).isEqualTo(alarms.get(1).severity());
    assertThat(replay.of(Result.class))
        .filteredOn(Result::alarm)
        .map(Result::n)
        .containsExactly(1000L);
    assertThat(replay.of(Result.class).get(999).severity()).isEqualTo(alarms.get(0).severity());
  }

  @Test
  void aLastingShiftClosesAsTheNewNormal() {
    List<Alarm> alarms = new Replay(samples(2000, n -> n >= 1000 ? 30 : 0)).of(Alarm.class);
    Alarm last = alarms.getLast();
    assertThat(last.accepted()).isTrue();
    assertThat(last.reason()).isEqualTo(Symptom.SHIFT);
  }

  @Test
  void aResetOrAnotherRuleClosesIt() {
    List<Timed> inputs = samples(1002, spikes(Map.of(1000, 100.0)));
    Channel channel = new Channel(Model.DEFAULT);
    inputs.forEach(channel::accept);
    Channel other = Channel.restore(channel.save(), Feed.model("{rule: nlms}"));

    channel.control(Control.Action.RESET);
    other.process(Sample.of("a", 1_003_000, 20));

    assertThat(channel.takeAlarms()).map(EpisodeTest::brief).containsExactly("a@1000 closed 1002");
    assertThat(other.takeAlarms()).map(EpisodeTest::brief).containsExactly("a@1000 closed 1003");
  }

  @Test
  void aMuteHidesWhatPassesButNotWhatOutlastsIt() {
    List<Timed> inputs = samples(1400, n -> n == 1010 || n >= 1098 ? 100 : 0);
    inputs.add(1000, Control.mute("a", Duration.ofSeconds(100)));

    Replay replay = new Replay(inputs);

    assertThat(replay.story().get(0)).isEqualTo("a@1100 open 1100");
    assertThat(replay.of(Result.class).get(1009))
        .matches(muted -> muted.severity() > 1 && !muted.alarm());
  }

  @Test
  void aMuteCanComeFirstAndBeEndedAndNeedsTimes() {
    List<Timed> inputs = samples(1600, spikes(Map.of(1000, 100.0, 1500, 300.0)));
    inputs.add(1200, Control.mute("a", Duration.ZERO));
    inputs.add(0, Control.mute("a", Duration.ofHours(2)));
    assertThat(new Replay(inputs).story().get(0)).isEqualTo("a@1500 open 1500");

    Channel untimed = new Channel(Model.DEFAULT);
    untimed.process(Sample.of("a", Timed.NO_TIME, 1));
    assertThat(untimed.accept(Control.mute("a", Duration.ofHours(2)))).isInstanceOf(Reject.class);
  }

  @Test
  void aBlockGivesTheEpisodesOfItsSamples() {
    List<Timed> samples = samples(1500, spikes(Map.of(1000, 100.0)));
    double[] values = samples.stream().mapToDouble(one -> ((Sample) one).value()).toArray();
    Block block =
        new Block(
            "a", 1000, 1, values, Shape.OWN_PAST, Sample.NO_X, Block.Encoding.JSON, Origin.NONE);

    Replay replay = new Replay(List.of(block));

    assertThat(replay.of(Alarm.class)).hasSize(2).isEqualTo(new Replay(samples).of(Alarm.class));
    assertThat(replay.of(BlockResult.class).get(0).severity())
        .isEqualTo(replay.of(Alarm.class).get(1).severity());
  }

  @Test
  void inARecordingSilenceFollowsTheTimes() {
    List<Timed> inputs = new ArrayList<>();
    // One channel after another, as some exports are sorted.
    for (int second : new int[] {0, 10, 70, 200, 210, 260, 300}) {
      inputs.add(Sample.of("pauses", 1000L * second, 1));
    }
    inputs.addAll(List.of(Sample.of("stops", 0, 1), Sample.of("stops", 10_000, 1)));
    inputs.addAll(List.of(Sample.of("late", 250_000, 1), Sample.of("reset", 0, 1)));
    inputs.add(new Control("reset", Timed.NO_TIME, Control.Action.RESET, Origin.NONE));

    Replay replay = new Replay(inputs, "model.silent-after=1m");

    assertThat(replay.story())
        .containsExactly("pauses@3 open 3", "pauses@3 closed 4", "stops@2 open 2");
    assertThat(replay.of(Alarm.class))
        .map(Alarm::time)
        .containsExactly(130_000L, 200_000L, 70_000L);
    assertThat(replay.of(Alarm.class)).allMatch(alarm -> alarm.reason() == Symptom.SILENT);
  }

  @ParameterizedTest
  @ValueSource(longs = {1, 2, 3})
  void everyEpisodeOpensOnceAndClosesOnceWhateverHappens(long seed) {
    Random chance = new Random(seed);
    Model model = Feed.model("{silent-after: 1m}");
    Channel channel = new Channel(model);
    List<Alarm> alarms = new ArrayList<>();
    double level = 0;
    for (int n = 0; n < 30_000; n++) {
      level += chance.nextInt(400) == 0 ? Math.pow(10, chance.nextInt(5)) : 0;
      channel.process(Sample.of("a", 1000L * n, level + chance.nextGaussian()));
      alarms.addAll(channel.takeAlarms());
      boolean justOpened = !alarms.isEmpty() && alarms.getLast().n() == n + 1;
      switch (chance.nextInt(justOpened ? 8 : 3000)) {
        case 0 -> channel.control(Control.Action.RESET);
        case 1 -> channel.noteSilence("a");
        case 2 -> channel.accept(Control.mute("a", Duration.ofSeconds(chance.nextInt(60))));
        case 3 -> channel = Channel.restore(channel.save(), model);
        default -> {}
      }
      alarms.addAll(channel.takeAlarms());
    }
    channel.control(Control.Action.RESET);
    alarms.addAll(channel.takeAlarms());

    Set<String> seen = new HashSet<>();
    Set<String> open = new HashSet<>();
    for (Alarm alarm : alarms) {
      boolean fits =
          switch (alarm.state()) {
            case OPEN -> seen.add(alarm.id()) && open.add(alarm.id());
            case WORSE -> open.contains(alarm.id());
            case CLOSED -> open.remove(alarm.id());
          };
      assertThat(fits).as("%s", alarm).isTrue();
    }
    assertThat(open).isEmpty();
    assertThat(seen).hasSizeGreaterThan(20);
  }

  private static String brief(Alarm alarm) {
    return alarm.id() + " " + alarm.state().label() + " " + alarm.n();
  }

  private static IntToDoubleFunction spikes(Map<Integer, Double> sizes) {
    return n -> sizes.getOrDefault(n, 0.0);
  }

  /** Noise around 20 with something added, by n from 1, a second apart. */
  private List<Timed> samples(int count, IntToDoubleFunction added) {
    List<Timed> samples = new ArrayList<>();
    for (int n = 1; n <= count; n++) {
      samples.add(Sample.of("a", 1000L * n, 20 + random.nextGaussian() + added.applyAsDouble(n)));
    }
    return samples;
  }
}
