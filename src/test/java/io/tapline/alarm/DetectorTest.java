package io.tapline.alarm;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import io.tapline.channel.Result;
import io.tapline.filter.Step;
import io.tapline.state.SavedSections;
import io.tapline.state.StateReader;
import io.tapline.state.StateWriter;
import java.util.List;
import java.util.Random;
import java.util.function.IntToDoubleFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Scores and alarms, as a channel with the default filter gives them. */
class DetectorTest {
  private final Random random = new Random(5);

  @Test
  void gaussianNoiseScoresAboutOneAndSeldomAlarms() {
    List<Result> results = run(200_000, n -> 101_325 + 3 * random.nextGaussian());
    assertThat(results.subList(0, 30)).allMatch(result -> result.score() == 0);
    assertThat(results.stream().mapToDouble(r -> r.score() * r.score()).average().orElseThrow())
        .isCloseTo(1, within(0.05));
    assertThat(alarms(results)).hasSizeLessThanOrEqualTo(10);
  }

  @ParameterizedTest
  @ValueSource(doubles = {1e-30, 0.01, -1, 1e30})
  void aTenSigmaSpikeAlarmsEvenInsideTheRangeOfTheSignal(double sigma) {
    IntToDoubleFunction wave = n -> 1e7 + 100 * Math.sin(0.1 * n) + random.nextGaussian();
    assertThat(alarms(run(2500, n -> sigma * (wave.applyAsDouble(n) + (n == 2010 ? 10 : 0)))))
        .containsExactly(2010);
  }

  @Test
  void twoSpikesCloseTogetherBothScoreHighAndAlarmOnce() {
    List<Result> results = run(1200, n -> n == 1000 || n == 1002 ? 30 : random.nextGaussian());
    assertThat(results.get(1000).score()).isGreaterThan(20);
    assertThat(results.get(1002).score()).isGreaterThan(20);
    assertThat(alarms(results)).containsExactly(1000);
  }

  @Test
  void pausesBetweenBurstsDoNotMakeEveryBurstUnusual() {
    List<Result> results = run(20_000, n -> n % 997 < 100 ? 50 + 10 * random.nextGaussian() : 0);
    assertThat(results.stream().skip(5000).mapToDouble(Result::score).max().orElseThrow())
        .isLessThan(30);
  }

  @Test
  void afterAConstantALastDigitIsUsualAndAJumpIsNot() {
    List<Result> nudged = run(1500, n -> n < 1000 ? 5 : 5.001);
    assertThat(nudged.get(1000).score()).isBetween(0.0, 3.0);
    assertThat(alarms(nudged)).isEmpty();
    assertThat(alarms(run(1500, n -> n < 1000 ? 5 : 50))).containsExactly(1000);
  }

  @Test
  void oneCountAfterAFlatLineIsUsual() {
    assertThat(alarms(run(400, n -> n < 300 ? 21.0 : 21.1))).isEmpty();
    assertThat(alarms(run(400, n -> n < 300 ? 64 : 63))).isEmpty();
  }

  @Test
  void aFirstValueAfterZerosAlarmsWithNumbersThatAChartCanHold() {
    List<Result> results = run(104, n -> n < 100 ? 0 : 10);
    assertThat(alarms(results)).containsExactly(100);
    assertThat(results).allMatch(result -> result.score() <= 1e6 && result.severity() <= 1e6);
  }

  @Test
  void aHugeSpikeDoesNotHideALaterOne() {
    IntToDoubleFunction spikes = n -> n == 1000 ? 1e100 : n == 1500 ? 12 : random.nextGaussian();
    assertThat(alarms(run(2000, spikes))).containsExactly(1000, 1500);
  }

  @Test
  void aLastingChangeAlarmsOnceAndThenIsUsual() {
    assertThat(alarms(run(5000, n -> random.nextGaussian() + (n < 2000 ? 0 : 1e6))))
        .filteredOn(n -> n >= 2000)
        .containsExactly(2000);
    assertThat(alarms(run(5000, n -> random.nextGaussian() * (n < 2000 ? 1 : 1e3))))
        .filteredOn(n -> n >= 2000)
        .containsExactly(2000);
  }

  @Test
  void aShiftTooSmallToShowInOneSampleAlarms() {
    List<Integer> alarms = alarms(run(3300, n -> random.nextGaussian() + (n < 3000 ? 0 : 2)));
    assertThat(alarms).isNotEmpty().allMatch(n -> n >= 3000);
  }

  @Test
  void aHigherSensitivityGivesMoreAlarms() {
    assertThat(alarmsInHeavyTails(1))
        .isGreaterThan(alarmsInHeavyTails(0.25))
        .isLessThan(alarmsInHeavyTails(4));
  }

  @Test
  void restoredAtEverySampleItGivesTheSameFiniteScores() {
    double[] sizes = {1, 0, 1e100, Double.MIN_VALUE, 1e-50, 1e100, 1};
    Detector straight = new Detector(1);
    Detector restored = new Detector(1);
    StateWriter out = new StateWriter();
    for (int n = 0; n < 3000 * sizes.length; n++) {
      double value = sizes[n / 3000] * (2 * random.nextDouble() - 1);
      restored.save(out);
      restored = new Detector(1);
      restored.load(new SavedSections(new StateReader(out.take())));
      boolean frozen = n / 700 % 4 == 3;
      for (Detector detector : List.of(straight, restored)) {
        detector.expect(n % 5 == 0 ? Double.NaN : value / 2, n / 100.0);
        detector.update(value, value, n + n / 900 * 50, frozen);
      }
      assertThat(restored.inTrouble()).isEqualTo(straight.inTrouble());
      assertThat(restored.score()).isBetween(0.0, 1e6).isEqualTo(straight.score());
      assertThat(restored.severity()).isBetween(0.0, 1e6).isEqualTo(straight.severity());
    }
  }

  private static long alarmsInHeavyTails(double sensitivity) {
    Detector detector = new Detector(sensitivity);
    return new Random(2)
        .doubles(200_000)
        .map(Math::log)
        .filter(value -> {
          boolean was = detector.inTrouble();
          detector.update(value, value + 1, Step.NO_TIME, false);
          return detector.inTrouble() && !was;
        })
        .count();
  }

  private static List<Result> run(int samples, IntToDoubleFunction valueAt) {
    return new Watched(samples, valueAt).results;
  }

  private static List<Integer> alarms(List<Result> results) {
    return IntStream.range(0, results.size()).filter(n -> results.get(n).alarm()).boxed().toList();
  }
}
