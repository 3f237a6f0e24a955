package io.tapline.align;

import static io.tapline.testing.Pumps.GROUPS;
import static io.tapline.testing.Pumps.LEAK;
import static io.tapline.testing.Pumps.LEAK_STEPS;
import static org.assertj.core.api.Assertions.assertThat;

import io.tapline.channel.Alarm;
import io.tapline.channel.Control;
import io.tapline.channel.GroupResult;
import io.tapline.channel.Origin;
import io.tapline.channel.Reject;
import io.tapline.channel.Result;
import io.tapline.channel.Sample;
import io.tapline.channel.Timed;
import io.tapline.episode.Episode.Change;
import io.tapline.filter.Shape;
import io.tapline.group.GroupDetector;
import io.tapline.testing.Pumps;
import io.tapline.testing.Replay;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Predicate;
import java.util.function.ToLongFunction;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;

/** However a pump's samples come, its leak must be found and blamed, and nothing else. */
class GroupTest {
  private static final int STEPS = 1500;

  private final Random random = new Random(1);
  private final List<List<Sample>> steps = Pumps.steps(1, STEPS);
  private final List<Sample> samples = steps.stream().flatMap(List::stream).toList();

  @Test
  void samplesOfOneTimeAreOneFrameAndTheChannelsKeepTheirResults() {
    Replay replay = assertOnlyTheLeak(samples, STEPS, STEPS);

    assertThat(replay.of(GroupResult.class))
        .allMatch(frame -> frame.time() == Pumps.time((int) frame.n() - 1));
    assertThat(replay.of(GroupResult.class))
        .filteredOn(GroupResult::alarm)
        .map(GroupResult::n)
        .containsExactly(LEAK + 1L);
    assertThat(replay.of(Result.class)).isEqualTo(new Replay(samples).of(Result.class));
  }

  @Test
  void membersMayReportAtTheirOwnMoments() {
    assertOnlyTheLeak(moved(samples, one -> random.nextInt(80)), STEPS, STEPS + 5);
    assertOnlyTheLeak(moved(samples, one -> 10L * sensor(one)), STEPS, STEPS + 5);
  }

  @Test
  void oneThatIsMissingDoesNotShiftTheFramesAfterIt() {
    List<Sample> patchy = without(one -> sensor(one) > 0 && random.nextInt(10) == 0);
    assertOnlyTheLeak(patchy, STEPS, STEPS);
    assertOnlyTheLeak(moved(patchy, one -> 10L * (3 - sensor(one))), STEPS - 1, STEPS + 10);
  }

  @Test
  void rowsWithNoTimesAreFrames() {
    List<Sample> rows =
        without(one -> sensor(one) == 1 && random.nextInt(10) == 0).stream()
            .map(one -> untimed(one, Origin.line(step(one))))
            .toList();
    assertOnlyTheLeak(rows, STEPS, STEPS);
    assertOnlyTheLeak(
        samples.stream().map(one -> untimed(one, Origin.line(random.nextLong()))).toList(),
        STEPS,
        STEPS);
  }

  @Test
  void aCoarseClockStillGivesAFrameForEachRound() {
    assertOnlyTheLeak(moved(samples, one -> -1000L * (step(one) % 5)), STEPS, STEPS);
  }

  @Test
  void framesComeAtTheRateOfTheFastest() {
    List<Sample> mixed = without(one -> sensor(one) == 3 && step(one) % 10 > 0);
    assertOnlyTheLeak(mixed, STEPS, STEPS);
    assertOnlyTheLeak(moved(mixed, one -> sensor(one) == 3 ? 300 : 0), STEPS - 1, STEPS + 5);
  }

  @Test
  void aMemberMayJoinLeaveAndReturn() {
    assertOnlyTheLeak(without(one -> sensor(one) == 2 && step(one) < 700), STEPS, STEPS);
    assertOnlyTheLeak(without(one -> sensor(one) == 2 && step(one) > 500), STEPS, STEPS);
    assertOnlyTheLeak(without(one -> sensor(one) == 2 && step(one) / 200 == 3), STEPS, STEPS);
  }

  @Test
  void anOutageOfTheWholeMachineIsNoFault() {
    assertOnlyTheLeak(without(one -> step(one) / 100 == 6), STEPS - 100, STEPS - 100);
  }

  @Test
  void aMemberThatComesLateIsLeftOutWithAdvice() {
    List<Sample> lagging = new ArrayList<>(samples);
    lagging.sort(
        Comparator.comparingLong(
            one -> one.time() + (sensor(one) == 2 && step(one) > 500 ? 30_500 : 0)));

    Replay replay = assertOnlyTheLeak(lagging, STEPS, STEPS + 1);

    assertThat(replay.advice).singleElement().asString().contains("p0/rpm", "input.reorder");
  }

  @Test
  void wrongClocksDoNotStallIt() {
    long year = 365L * 86_400_000;
    assertOnlyTheLeak(retimed(one -> step(one) == 600 ? year : 0), STEPS, STEPS);
    assertOnlyTheLeak(retimed(one -> step(one) >= 600 ? -year : 0), STEPS, STEPS);
    assertOnlyTheLeak(
        retimed(one -> step(one) == 600 && sensor(one) == 3 ? year : 0), STEPS, STEPS + 1);
  }

  @Test
  void aMuteSilencesItAndAResetClosesItsEpisode() {
    List<Timed> muted = new ArrayList<>(samples);
    muted.add(4 * (LEAK - 10), control(Control.Action.MUTE, Duration.ofMinutes(5)));
    assertThat(new Replay(muted, GROUPS).groupAlarms()).isEmpty();

    List<Timed> reset = new ArrayList<>(samples.subList(0, 4 * (LEAK + 20)));
    reset.add(4 * (LEAK + 10), control(Control.Action.RESET, Duration.ZERO));
    Replay replay = new Replay(reset, GROUPS);
    Alarm last = replay.groupAlarms().get(replay.groupAlarms().size() - 1);
    assertThat(last.state()).isEqualTo(Change.CLOSED);
    assertThat(last.n()).isEqualTo(LEAK + 10);
    assertThat(replay.of(GroupResult.class))
        .last()
        .extracting(GroupResult::n)
        .isEqualTo(LEAK + 20L);
  }

  @Test
  void aControlForAGroupIsRejectedWhereThereAreNone() {
    assertThat(new Replay(List.of(control(Control.Action.RESET, Duration.ZERO))).of(Reject.class))
        .singleElement()
        .extracting(Reject::reason)
        .isEqualTo(Reject.Reason.BAD_CONTROL);
  }

  @Test
  void membersPastTheLimitAreRefusedOnceAndKeepTheirOwnResults() {
    List<Sample> crowd = new ArrayList<>();
    for (int i = 0; i < 3 * (GroupDetector.MAX_MEMBERS + 2); i++) {
      int member = i % (GroupDetector.MAX_MEMBERS + 2);
      crowd.add(Sample.of("m/s" + member, i / (GroupDetector.MAX_MEMBERS + 2), i));
    }

    Replay replay = new Replay(crowd, GROUPS);

    assertThat(replay.of(GroupResult.class)).hasSize(3);
    assertThat(replay.of(Result.class)).hasSameSizeAs(crowd);
    assertThat(replay.of(Reject.class))
        .map(Reject::message)
        .singleElement()
        .asString()
        .contains("at most " + GroupDetector.MAX_MEMBERS + " members");
  }

  private static Replay assertOnlyTheLeak(List<Sample> inputs, int leastFrames, int mostFrames) {
    Replay replay = new Replay(inputs, GROUPS);
    assertThat(replay.of(GroupResult.class)).hasSizeBetween(leastFrames, mostFrames);
    List<Alarm> alarms = replay.groupAlarms();
    assertThat(alarms.stream().map(Alarm::id).collect(Collectors.toSet())).hasSize(1);
    long framesLeft = replay.of(GroupResult.class).size() - alarms.get(0).n();
    assertThat(STEPS - framesLeft).isBetween(LEAK - 10L, LEAK + 10L);
    Alarm last = alarms.getLast();
    assertThat(last.state()).isEqualTo(Change.CLOSED);
    assertThat(last.n() - alarms.get(0).n()).isGreaterThanOrEqualTo(LEAK_STEPS);
    assertThat(Replay.culprit(last)).isEqualTo("p0/flow");
    return replay;
  }

  private static Control control(Control.Action action, Duration length) {
    return new Control("p0", Timed.NO_TIME, action, Origin.NONE, length, true, Map.of());
  }

  private static int step(Sample sample) {
    return (int) ((sample.time() - Pumps.time(0)) / 1000);
  }

  private static int sensor(Sample sample) {
    return Pumps.SENSORS.indexOf(sample.channel().substring("p0/".length()));
  }

  private List<Sample> without(Predicate<Sample> missing) {
    return samples.stream().filter(missing.negate()).toList();
  }

  /** With other times, in the same order. */
  private List<Sample> retimed(ToLongFunction<Sample> offset) {
    return samples.stream().map(one -> shifted(one, offset)).toList();
  }

  /** With other times, in their order. */
  private static List<Sample> moved(List<Sample> samples, ToLongFunction<Sample> offset) {
    return samples.stream()
        .map(one -> shifted(one, offset))
        .sorted(Comparator.comparingLong(Sample::time))
        .toList();
  }

  private static Sample shifted(Sample sample, ToLongFunction<Sample> offset) {
    return Sample.of(sample.channel(), sample.time() + offset.applyAsLong(sample), sample.value());
  }

  private static Sample untimed(Sample sample, Origin origin) {
    return new Sample(
        sample.channel(), Timed.NO_TIME, sample.value(), Shape.OWN_PAST, Sample.NO_X, origin);
  }
}
