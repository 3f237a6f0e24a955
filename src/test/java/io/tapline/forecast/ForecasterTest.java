package io.tapline.forecast;

import static io.tapline.testing.Feed.HOUR;
import static io.tapline.testing.Feed.MONDAY;
import static io.tapline.testing.Feed.model;
import static io.tapline.testing.Feed.run;
import static io.tapline.testing.Feed.samples;
import static io.tapline.testing.Feed.shift;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import io.tapline.channel.Channel;
import io.tapline.channel.ChannelSummary;
import io.tapline.channel.Control;
import io.tapline.channel.Forecast;
import io.tapline.channel.Origin;
import io.tapline.channel.Reject;
import io.tapline.channel.Sample;
import io.tapline.channel.Timed;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ForecasterTest {
  private static final Control REQUEST =
      new Control("a", Timed.NO_TIME, Control.Action.FORECAST, Origin.NONE);

  private final Random random = new Random(6);
  private final List<Sample> hourly =
      samples(2000, n -> hour(n, shift(MONDAY + n * HOUR) + random.nextGaussian()));
  private double walk;

  @ParameterizedTest
  @ValueSource(strings = {"rule: auto", "rule: nlms", "rule: eg"})
  void aDayAheadFollowsTheDailyCycleUnderAnyRule(String rule) {
    Channel channel = new Channel(model("{" + rule + ", forecast: {horizon: 24h}}"));
    run(channel, hourly);
    Forecast forecast = (Forecast) channel.accept(REQUEST);

    assertThat(List.of(forecast.n(), forecast.time())).containsExactly(2000L, MONDAY + 1999 * HOUR);
    assertThat(forecast.step()).isEqualTo(HOUR);
    assertThat(forecast.values()).hasSize(24);
    for (int i = 0; i < 24; i++) {
      assertThat(forecast.values()[i])
          .isCloseTo(shift(forecast.time() + (i + 1) * HOUR), within(2.0))
          .isStrictlyBetween(forecast.lower()[i], forecast.upper()[i]);
      assertThat(forecast.upper()[i] - forecast.lower()[i]).isLessThan(10);
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "horizon: 24h            | 6  | 24",
        "horizon: 24h, every: 1d | 24 | 24",
        "horizon: 40             | 10 | 40",
        "horizon: 2d, every: 7   | 7  | 48",
        "horizon: 3, every: 1m   | 1  | 3"
      })
  void comesOnItsSchedule(String settings, int every, int entries) {
    List<Forecast> forecasts = scheduled("forecast: {" + settings + "}", hourly.subList(0, 200));
    assertThat(forecasts.get(0).n()).isLessThanOrEqualTo(9 + every);
    assertThat(forecasts.getLast().n()).isGreaterThan(200 - every);
    for (int i = 1; i < forecasts.size(); i++) {
      assertThat(forecasts.get(i).n() - forecasts.get(i - 1).n()).isEqualTo(every);
      assertThat(forecasts.get(i).values()).hasSize(entries);
    }
  }

  @ParameterizedTest
  @ValueSource(doubles = {0.6, 0.9})
  void rangesWidenWithTheHorizonAndHoldTheirCoverage(double wanted) {
    List<Sample> samples = samples(40_000, n -> Sample.of("", n, walk += random.nextGaussian()));
    List<Forecast> forecasts =
        scheduled("{coverage: " + wanted + ", forecast: {horizon: 64, every: 13}}", samples);
    List<Forecast> settled = forecasts.subList(500, forecasts.size() - 10);
    for (int i : new int[] {0, 7, 63}) {
      double covered =
          settled.stream()
              .filter(one -> samples.get((int) one.n() + i).value() >= one.lower()[i])
              .filter(one -> samples.get((int) one.n() + i).value() <= one.upper()[i])
              .count();
      assertThat(covered / settled.size()).as("entry %d", i).isCloseTo(wanted, within(0.08));
    }
    Forecast last = settled.getLast();
    assertThat(last.upper()[63] - last.lower()[63])
        .isGreaterThan(4 * (last.upper()[0] - last.lower()[0]));
  }

  @Test
  void aMeterGoesOnRisingAndATankStopsAtEmpty() {
    Channel meter = new Channel(model("forecast.horizon: 200"));
    run(meter, samples(3000, n -> hour(n, walk += 10 + random.nextGaussian())));
    assertThat(meter.forecast("").orElseThrow().values()[199] - walk).isBetween(1800.0, 2200.0);

    Channel tank = new Channel(model("forecast.horizon: 200"));
    run(tank, samples(3000, n -> hour(n, 3050 - n + 0.1 * random.nextGaussian())));
    Forecast draining = tank.forecast("").orElseThrow();
    assertThat(draining.values()[24]).isCloseTo(26, within(3.0));
    assertThat(List.of(draining.values()[199], draining.lower()[199])).containsOnly(0.0);
  }

  @Test
  void aRequestChangesNothingNotEvenAFreeze() {
    Channel channel = new Channel(model("forecast.horizon: 5"));
    run(channel, hourly.subList(0, 100));
    channel.control(Control.Action.FREEZE);
    byte[] before = channel.save();
    assertThat(channel.accept(REQUEST)).isInstanceOf(Forecast.class);
    assertThat(channel.save()).isEqualTo(before);
    assertThat(ChannelSummary.of(channel).orElseThrow().frozen()).isTrue();
  }

  @Test
  void aRequestThatCannotBeMetSaysWhy() {
    assertThat(((Reject) new Channel(model("")).accept(REQUEST)).message())
        .contains("model.forecast.horizon");
    assertThat(((Reject) new Channel(model("forecast.horizon: 5")).accept(REQUEST)).message())
        .contains("samples");
  }

  @Test
  void aFarHorizonOnAFastChannelHasALongerStep() {
    Channel channel = new Channel(model("forecast.horizon: 24h"));
    run(channel, samples(100, n -> Sample.of("", MONDAY + n, random.nextGaussian())));
    Forecast forecast = channel.forecast("").orElseThrow();
    assertThat(forecast.values()).hasSize(ForecastSpec.MAX_ENTRIES);
    assertThat(forecast.step() * ForecastSpec.MAX_ENTRIES).isCloseTo(24.0 * HOUR, within(5000.0));
    assertThat(Arrays.stream(forecast.values()).map(Math::abs).max().orElseThrow()).isLessThan(3);
  }

  @Test
  void samplesWithNoTimeAreForecastByCountAndAdvisedOtherwise() {
    List<Sample> untimed = samples(50, n -> Sample.of("", Timed.NO_TIME, n % 2));
    Forecast forecast = scheduled("forecast: {horizon: 4, every: 50}", untimed).get(0);
    assertThat(forecast.step()).isNaN();
    assertThat(forecast.values()).containsExactly(new double[] {0, 1, 0, 1}, within(0.3));

    Channel channel = new Channel(model("forecast.horizon: 1h"));
    run(channel, untimed);
    assertThat(channel.takeAdvice().orElseThrow()).contains("counts of samples");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "horizon: 4097         | forecast.horizon must be from 1 to 4096 samples",
        "horizon: 367d         | 366d",
        "horizon: 0            | forecast.horizon must be",
        "horizon: 1.5          | a count of samples",
        "horizon: soon         | a time such as 24h",
        "horizon: 5, every: 0s | forecast.every must be",
        "every: 5              | needs forecast.horizon",
        "horizn: 5             | did you mean forecast.horizon"
      })
  void aBadSettingIsRefused(String settings, String message) {
    assertThatThrownBy(() -> model("forecast: {" + settings + "}")).hasMessageContaining(message);
  }

  private static List<Forecast> scheduled(String settings, List<Sample> samples) {
    Channel channel = new Channel(model(settings));
    List<Forecast> forecasts = new ArrayList<>();
    for (Sample sample : samples) {
      channel.process(sample);
      channel.takeForecast().ifPresent(forecasts::add);
    }
    return forecasts;
  }

  private static Sample hour(int n, double value) {
    return Sample.of("a", MONDAY + n * HOUR, value);
  }
}
