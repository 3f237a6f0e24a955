package io.tapline.season;

import static io.tapline.testing.Feed.DAY;
import static io.tapline.testing.Feed.HOUR;
import static io.tapline.testing.Feed.MONDAY;
import static io.tapline.testing.Feed.coverage;
import static io.tapline.testing.Feed.model;
import static io.tapline.testing.Feed.mse;
import static io.tapline.testing.Feed.run;
import static io.tapline.testing.Feed.samples;
import static io.tapline.testing.Feed.shift;
import static org.assertj.core.api.Assertions.assertThat;

import io.tapline.channel.Channel;
import io.tapline.channel.Control;
import io.tapline.channel.Model;
import io.tapline.channel.Result;
import io.tapline.channel.Sample;
import io.tapline.channel.Timed;
import java.time.Instant;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.function.LongToDoubleFunction;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Seasons and gaps as a whole channel shows them. The noise has a variance of 1. */
class SeasonsTest {
  private static final long STEP = HOUR / 2;
  private static final int A_DAY = 48;
  private static final int A_WEEK = 7 * A_DAY;
  private static final int LEARNED = 10 * A_WEEK;
  private static final int END = LEARNED + A_WEEK;

  private final Random random = new Random(2);
  private final List<Sample> shifts = series(END, time -> shift(time));

  @Test
  void aDailyCycleIsPredictedToNearTheNoise() {
    assertThat(mse(run("", shifts), LEARNED, END)).isLessThan(2);
    assertThat(mse(run("seasons: false", shifts), LEARNED, END)).isGreaterThan(200);
  }

  @Test
  void weekendsAreLearned() {
    List<Sample> weeks =
        series(2 * END, time -> (time - MONDAY) / DAY % 7 < 5 ? shift(time) : shift(time) / 10);
    assertThat(mse(run("", weeks), 2 * END - A_WEEK, 2 * END)).isLessThan(4);
  }

  @ParameterizedTest
  @ValueSource(longs = {Timed.NO_TIME, 1, 1000, 300_000, HOUR, DAY})
  void aCycleOfItsOwnIsFound(long step) {
    List<Sample> strokes =
        samples(
            5000,
            n ->
                Sample.of(
                    "",
                    step == Timed.NO_TIME ? step : MONDAY + n * step,
                    n % 53 + random.nextGaussian()));
    // Slow samples also get a daily and a weekly profile, which here learn only noise.
    assertThat(mse(run("", strokes), 4000, 5000)).isLessThan(step < 30_000 ? 2 : 2.5);
    assertThat(mse(run("seasons: false", strokes), 4000, 5000)).isGreaterThan(30);
  }

  @Test
  void ringingBeyondTheTapsIsPredicted() {
    double[] shocks = random.doubles(20_100, -1, 1).toArray();
    List<Sample> shaft =
        samples(20_000, n -> Sample.of("", n, 5 * Math.sin(n) + shocks[n + 90] + 0.8 * shocks[n]));
    assertThat(mse(run("", shaft), 15_000, 20_000))
        .isLessThan(0.75 * mse(run("seasons: false", shaft), 15_000, 20_000));
  }

  @Test
  void aGapIsCrossedByTheClock() {
    List<Sample> gapped = new ArrayList<>(shifts.subList(0, LEARNED));
    gapped.addAll(shifts.subList(LEARNED + 3 * A_DAY + 20, END));
    assertThat(mse(run("", gapped), LEARNED, LEARNED + 5)).isLessThan(10);
  }

  @Test
  void unevenSamplesOfASmoothSignalArePredictedByTheirTimes() {
    List<Sample> thinned =
        series(3 * END, time -> 100 * Math.sin(2 * Math.PI * (time % DAY) / DAY)).stream()
            .filter(sample -> random.nextInt(3) == 0)
            .toList();
    assertThat(mse(run("", thinned), 2500, 3500)).isLessThan(3);
  }

  @Test
  void aChangeOfTheLocalClockIsNotRelearned() {
    ZoneId berlin = ZoneId.of("Europe/Berlin");
    List<Sample> local =
        series(
            13 * A_WEEK,
            time ->
                shift(
                    time
                        + 1000L
                            * berlin
                                .getRules()
                                .getOffset(Instant.ofEpochMilli(time))
                                .getTotalSeconds()));
    int afterChange = 12 * A_WEEK - A_DAY;
    List<Result> results = run("input.time-zone: Europe/Berlin", local);
    assertThat(mse(results, afterChange, afterChange + 2 * A_DAY)).isLessThan(2.5);
    assertThat(mse(run("", local), afterChange, afterChange + 2 * A_DAY)).isGreaterThan(100);
  }

  @Test
  void anotherTimeZoneSettingKeepsTheSeasons() {
    Channel channel = new Channel(Model.DEFAULT);
    run(channel, shifts.subList(0, LEARNED));
    channel.reconfigure(model("input.time-zone: Asia/Kolkata"));
    assertThat(mse(run(channel, shifts.subList(LEARNED, END)), 0, A_DAY)).isLessThan(2.5);
  }

  @ParameterizedTest
  @ValueSource(strings = {"future", "past", "late", "backfill", "mixed", "wild", "step"})
  void anUpsetDoesNotSpoilTheSeasons(String upset) {
    List<Sample> samples = new ArrayList<>(shifts.subList(0, LEARNED));
    long now = MONDAY + LEARNED * STEP;
    switch (upset) {
      case "future" -> samples.add(Sample.of("", now + 30_000 * DAY + 9 * HOUR, 0));
      case "past" -> samples.add(Sample.of("", 9 * HOUR, 0));
      case "late" -> samples.addAll(shifts.subList(LEARNED - 30, LEARNED - 20));
      case "backfill" ->
          samples.addAll(samples(1000, n -> Sample.of("", n * STEP, 500 - shift(n * STEP))));
      case "mixed" -> {
        for (int n = LEARNED - 200; n < LEARNED; n++) {
          samples.add(2 * n - LEARNED + 200, Sample.of("", n * STEP, 500 - shift(n * STEP)));
        }
      }
      case "wild" -> replaceLast(samples, 100, 1.7e18, 1e9);
      default -> replaceLast(samples, 100, 1e4, 1);
    }
    int resumed = samples.size();
    samples.addAll(shifts.subList(LEARNED, END));
    assertThat(mse(run("", samples), resumed + A_DAY, samples.size())).isLessThan(4);
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 10, 20, 30, 40})
  void aDayFarWilderThanTheNightIsLearnedWheneverItStarts(int start) {
    List<Sample> panel =
        samples(
            END,
            n -> {
              long time = MONDAY + (start + n) * STEP;
              double sun = shift(time) * (1 + 0.01 * random.nextGaussian());
              return Sample.of("", time, sun + 1e-6 * random.nextGaussian());
            });
    assertThat(mse(run("", panel), LEARNED, END)).isLessThan(2);
  }

  @Test
  void seasonsAreLearnedBesideRegressors() {
    List<Sample> driven =
        shifts.stream()
            .map(sample -> {
              double x = 10 * random.nextGaussian();
              return Sample.of("", sample.time(), sample.value() + 3 * x).withRegressors(x);
            })
            .toList();
    assertThat(mse(run("", driven), LEARNED, END)).isLessThan(12);
    assertThat(mse(run("seasons: false", driven), LEARNED, END)).isGreaterThan(200);
  }

  @Test
  void rangesAreWiderAtTheNoisyTimeOfDay() {
    List<Sample> busy = series(END, time -> shift(time) * (1 + 0.1 * random.nextGaussian()));
    List<Result> week = run("", busy).subList(LEARNED - 3 * A_WEEK, END);
    List<Result> dawn = week.stream().filter(one -> one.time() % DAY / HOUR == 8).toList();
    assertThat(coverage(dawn)).isGreaterThan(0.8);
  }

  @Test
  void aFrozenChannelKeepsItsSeasons() {
    Channel channel = new Channel(Model.DEFAULT);
    run(channel, shifts.subList(0, LEARNED / 2));
    channel.control(Control.Action.FREEZE);
    run(
        channel,
        shifts.subList(LEARNED / 2, LEARNED).stream()
            .map(sample -> Sample.of("", sample.time(), 100 - sample.value()))
            .toList());
    assertThat(mse(run(channel, shifts.subList(LEARNED, END)), A_DAY, A_WEEK)).isLessThan(10);
  }

  @Test
  void aSeasonalModelIsHeldOnlyWhileItPays() {
    Channel noise = new Channel(Model.DEFAULT);
    run(noise, series(END, time -> 0));
    Channel seasonal = new Channel(Model.DEFAULT);
    run(seasonal, shifts);
    assertThat(noise.save()).hasSizeLessThanOrEqualTo(4600);
    assertThat(seasonal.save()).hasSizeBetween(4600, 8700);

    seasonal.reconfigure(model("seasons: false"));
    assertThat(seasonal.save()).hasSizeLessThan(4400);
  }

  @Test
  void scaleAndOffsetChangeOnlyTheLastDigits() {
    List<Result> plain = run("", shifts);
    List<Result> moved =
        run(
            "",
            shifts.stream().map(s -> Sample.of("", s.time(), -1e40 * (s.value() + 1e4))).toList());
    assertThat(mse(moved, LEARNED, END) / 1e80 / mse(plain, LEARNED, END)).isBetween(0.999, 1.001);
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 3})
  void aRestoreAtEverySampleChangesNothingWhateverTheTimesAndSizes(int seed) {
    Random chance = new Random(seed);
    Model model = model("{input.time-zone: Europe/Berlin, forecast: {horizon: 20h}}");
    Channel steady = new Channel(model);
    Channel restored = new Channel(model);
    long time = MONDAY;
    double size = 1;
    for (int n = 0; n < 2500; n++) {
      time += chance.nextInt(30) == 0 ? chance.nextLong(-DAY, 9 * DAY) : seed * STEP / 3;
      size = chance.nextInt(400) == 0 ? Math.pow(10, chance.nextInt(-120, 98)) : size;
      long stamp = chance.nextInt(200) == 0 ? chance.nextLong() : time;
      Sample sample = Sample.of("", stamp, size * (n % 11 + shift(time) + chance.nextGaussian()));
      Result result = (Result) steady.process(sample);
      assertThat(restored.process(sample)).isEqualTo(result);
      assertThat(n == 0 || Double.isFinite(result.upper() - result.lower())).isTrue();
      restored = Channel.restore(restored.save(), model);
    }
    assertThat(restored.save()).isEqualTo(steady.save());
    assertThat(restored.forecast("").orElseThrow().upper())
        .isEqualTo(steady.forecast("").orElseThrow().upper())
        .doesNotContain(Double.NaN, Double.POSITIVE_INFINITY);
  }

  private void replaceLast(List<Sample> samples, int count, double level, double noise) {
    for (int n = samples.size() - count; n < samples.size(); n++) {
      Sample old = samples.get(n);
      samples.set(n, Sample.of("", old.time(), old.value() + level + noise * random.nextDouble()));
    }
  }

  private List<Sample> series(int count, LongToDoubleFunction valueAt) {
    return samples(
        count,
        n -> {
          long time = MONDAY + n * STEP;
          return Sample.of("", time, valueAt.applyAsDouble(time) + random.nextGaussian());
        });
  }
}
