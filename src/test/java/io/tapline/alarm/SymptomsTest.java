package io.tapline.alarm;

import static org.assertj.core.api.Assertions.assertThat;

import io.tapline.channel.Control;
import io.tapline.channel.Input;
import io.tapline.channel.Origin;
import io.tapline.episode.Symptom;
import java.util.List;
import java.util.Random;
import java.util.function.DoubleUnaryOperator;
import java.util.function.IntToDoubleFunction;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The faults that a plant has, and the healthy signals that look like them. */
class SymptomsTest {
  private static final long HOUR = 3_600_000;
  private static final Control FREEZE =
      new Control("c", Control.NO_TIME, Control.Action.FREEZE, Origin.NONE);

  private final Random random = new Random(11);

  @Test
  void eachFaultIsNamed() {
    assertThat(reason(1, value -> value + 30)).isEqualTo(Symptom.SPIKE);
    assertThat(reason(200, value -> value + 3)).isEqualTo(Symptom.SHIFT);
    assertThat(reason(200, value -> value + 300)).isEqualTo(Symptom.SHIFT);
    assertThat(reason(200, value -> 5 * value)).isEqualTo(Symptom.NOISIER);
    assertThat(reason(200, value -> 0.3)).isEqualTo(Symptom.STUCK);
  }

  @Test
  void aSensorThatSticksIsInTroubleForAsLongAsItDoes() {
    Watched watched = new Watched(5000, n -> n < 600 ? 50 + 2 * random.nextGaussian() : 50.3);
    assertOneAlarm(watched, 600, 640);
    assertThat(watched.closed).isEmpty();
  }

  @Test
  void aSignalThatGoesQuietAlarms() {
    assertOneAlarm(new Watched(1000, n -> random.nextGaussian() / (n < 700 ? 1 : 100)), 700, 760);
  }

  @ParameterizedTest
  @ValueSource(doubles = {1e-4, 0.1, -0.1, 7, 1e6})
  void aMeterAlarmsOnlyWhenItStalls(double rate) {
    double[] total = {1200};
    IntToDoubleFunction meter = n -> total[0] += n < 3000 ? 2 * rate * random.nextDouble() : 0;
    assertOneAlarm(new Watched(3300, meter), 3000, 3040);
  }

  @ParameterizedTest
  @ValueSource(doubles = {1e-4, 1e-3, 3e-3, 0.01, -0.03, 0.1, 1, -100})
  void aSteadyRampIsUsual(double slope) {
    assertThat(new Watched(3000, n -> slope * n + random.nextGaussian()).alarms()).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(ints = {37, 90, 200})
  void aRegularCycleBecomesUsual(int period) {
    IntToDoubleFunction load = n -> n % period < period / 3 ? 85 + 2 * random.nextGaussian() : 1;
    assertThat(new Watched(30 * period, load).alarms()).allMatch(n -> n < 600);
  }

  @ParameterizedTest
  @ValueSource(ints = {24, 96, 288})
  void aDailyPeakThatStaysAwayAlarmsAndItsReturnDoesNot(int perDay) {
    IntToDoubleFunction demand =
        n -> {
          double hours = n % perDay * 24.0 / perDay - 13;
          double peak = n / perDay == 25 ? 0 : 60 * Math.exp(-hours * hours / 8);
          return 20 + peak + 2 * random.nextGaussian();
        };
    Watched watched = new Watched(Watched.samples(30 * perDay, 24 * HOUR / perDay, demand));
    assertThat(watched.alarms())
        .filteredOn(n -> n >= 5 * perDay)
        .singleElement()
        .matches(n -> n / perDay == 25 && n % perDay <= perDay * 14 / 24);
  }

  @Test
  void aGapIsNotASpike() {
    IntToDoubleFunction wave = n -> 100 * Math.sin(n / 50.0) + random.nextGaussian();
    for (IntToDoubleFunction signal : List.of(wave, n -> n + random.nextDouble())) {
      List<Input> samples = Watched.samples(4000, 1000, signal);
      samples.subList(2000, 2470).clear();
      assertThat(new Watched(samples).alarms()).allMatch(n -> n < 600);
      assertThat(new Watched(3000, n -> signal.applyAsDouble(n < 2000 ? n : n + 470)).alarms())
          .contains(2000);
    }
  }

  @Test
  void aGapDoesNotExcuseAValueThatCannotBe() {
    List<Input> samples = Watched.samples(2500, 1000, n -> n < 2100 ? random.nextGaussian() : 80);
    samples.subList(2000, 2100).clear();
    assertThat(new Watched(samples).alarms()).containsExactly(2000);
  }

  @Test
  void aSlowDriftIsLearnedButInAFrozenChannelItStaysOpen() {
    List<Input> samples =
        Watched.samples(20_000, 1000, n -> random.nextGaussian() + 2e-4 * Math.max(0, n - 3000));
    Watched learning = new Watched(samples);
    assertThat(learning.closed).hasSameSizeAs(learning.alarms()).hasSizeLessThan(3);
    samples.add(3000, FREEZE);
    Watched frozen = new Watched(samples);
    assertOneAlarm(frozen, 3000, 9000);
    assertThat(frozen.closed).isEmpty();
  }

  @Test
  void aFrozenMeterMayGoOnCounting() {
    List<Input> samples = Watched.samples(6000, 1000, n -> n + random.nextDouble());
    samples.add(3000, FREEZE);
    assertThat(new Watched(samples).alarms()).isEmpty();
  }

  private Symptom reason(int length, DoubleUnaryOperator fault) {
    IntToDoubleFunction signal =
        n -> {
          double value = random.nextGaussian();
          return n >= 2000 && n < 2000 + length ? fault.applyAsDouble(value) : value;
        };
    return new Watched(2500, signal)
        .closed.stream().filter(alarm -> alarm.n() > 2000).findFirst().orElseThrow().reason();
  }

  private static void assertOneAlarm(Watched watched, int from, int to) {
    assertThat(watched.alarms()).singleElement().matches(n -> n >= from && n <= to);
  }
}
