package io.tapline.lab.tune;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.withinPercentage;

import io.tapline.channel.Channel;
import io.tapline.channel.Event;
import io.tapline.channel.Model;
import io.tapline.channel.Result;
import io.tapline.channel.Sample;
import io.tapline.config.Models;
import io.tapline.config.TaplineException;
import io.tapline.filter.Rule;
import io.tapline.testing.Feed;
import io.tapline.testing.Speech;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class TuningTest {
  private static final List<String> FIXED_RULES =
      List.of("gd", "egu", "eg", "two-step", "two-step-eg", "nlms", "rls");
  private static final int SETTINGS = 2;
  private static final int PREDICTED = 3;
  private static final int MEASURED = 4;
  private static final int TO_CONVERGE = 6;

  private final SplittableRandom random = new SplittableRandom(1);

  @ParameterizedTest
  @ValueSource(strings = {"own past", "reference", "regressors"})
  void everyRuleSettlesWherePredictedAndItsPrintedSettingsRepeatThat(String kind) {
    List<Sample> samples = samples("c", kind, 20_000);
    String text = tune(samples, "{}");
    for (String rule : FIXED_RULES) {
      double measured = Double.parseDouble(cell(text, rule, MEASURED));
      Models models = Models.parse("{rule: " + rule + ", " + cell(text, rule, SETTINGS) + "}");

      assertThat(Double.parseDouble(cell(text, rule, PREDICTED)))
          .as(rule)
          .isCloseTo(1.1 * 0.01, withinPercentage(4))
          .isCloseTo(measured, withinPercentage(3));
      assertThat(secondHalfMse(samples, models))
          .as(rule)
          .isCloseTo(measured, withinPercentage(0.05));
    }
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void everyStepForSpeechIsStableOnOtherSpeechToo(boolean isEcho) {
    String text = tune(Speech.samples(1, 20_000, isEcho), "{}");
    assertThat(text).contains("Steps lowered to stay stable: gd, egu, eg, two-step, two-step-eg");
    for (int seed = 1; seed <= 3; seed++) {
      assertStable(text, Speech.samples(seed, 20_000, isEcho), Speech.PEAK);
    }
  }

  @Test
  void aStepThatBurstsOnSteadyInputIsHalved() {
    List<Sample> samples = samples("c", "reference", 5000);
    String text = Tuning.of(samples::forEach, Models.parse("taps: 2"), 0.9, reject -> {}).text();
    assertThat(text).contains("Steps lowered to stay stable: gd");
    assertStable(text, samples, 8);
  }

  @Test
  void egConvergesSoonerThanGdOnASparsePath() {
    String text = tune(samples("c", "reference", 12_000), "taps: 128");
    assertThat(count(cell(text, "eg", TO_CONVERGE)))
        .isLessThan(count(cell(text, "gd", TO_CONVERGE)));
  }

  @Test
  void anOffsetIsNamedAndLeftToAuto() {
    List<Sample> samples =
        samples("c", "own past", 5000).stream()
            .map(s -> Sample.of("c", s.time(), 1e6 + s.value()))
            .toList();
    String text = tune(samples, "{taps: 8, mse-window: 7}");

    assertThat(text)
        .contains("power is offset")
        .endsWith("model: {rule: auto, taps: 8, mse-window: 7}\n");
    assertThat(cell(text, "gd", TO_CONVERGE)).isEqualTo("not reached");
  }

  @Test
  void theWholeTextIsSettingsThatGiveEachOddNameItsOwnModel() {
    List<String> names =
        List.of(
            "*",
            "a*",
            "a?c",
            "abc",
            "**",
            "\"q\": 'r' #\\",
            "two\nlines",
            "${HOME}",
            "null",
            " é😀\u0085");
    List<Sample> samples = new ArrayList<>();
    names.forEach(name -> samples.addAll(samples(name, "own past", 200)));
    Models given =
        Models.parse(
            """
            channels:
              - {match: abc, model: {taps: 2}}
              - {match: "a?c", model: {taps: 3}}
              - {match: "a?", model: {taps: 4}}
              - {match: "?", model: {taps: 5}}
              - {match: "??", model: {taps: 6}}
              - {match: "*", model: {taps: 7}}
            """);
    Models printed = Models.parse(Tuning.of(samples::forEach, given, 0.1, reject -> {}).text());

    assertThat(names)
        .map(name -> printed.forChannel(name).filter().taps())
        .containsExactly(5, 4, 3, 2, 6, 7, 7, 7, 7, 7);
  }

  @Test
  void namesThatNoPatternCanTellApartShareAuto() {
    List<Sample> samples = new ArrayList<>(samples("a*", "regressors", 500));
    samples.addAll(samples("a?", "reference", 500));
    String text = tune(samples, "{}");

    assertThat(text).contains("both get auto");
    assertThat(Models.parse(text).forChannel("a?").filter().rule()).isEqualTo(Rule.AUTO);
  }

  @Test
  void theTextForThousandsOfChannelsIsStillASettingsFile() {
    List<Sample> samples = new ArrayList<>(samples("good", "own past", 500));
    IntStream.range(0, 12_000).forEach(c -> samples.add(Sample.of("x".repeat(80) + c, 0, 0)));
    String text = tune(samples, "taps: 3");

    assertThat(text.lines().findFirst().orElseThrow()).contains("1 of 12001 channels were tuned");
    assertThat(Models.parse(text).forChannel("good").filter().taps()).isEqualTo(3);
  }

  @Test
  void aChannelThatCannotBeTunedSaysWhyBesideTheOthers() {
    List<Sample> samples = new ArrayList<>(samples("good", "own past", 500));
    samples.addAll(samples("brief", "own past", 20));
    IntStream.range(0, 500).forEach(n -> samples.add(Sample.of("stuck", n, 0.1)));
    IntStream.range(0, 500).forEach(n -> samples.add(Sample.of("deaf", n, n).withReference(0)));

    assertThat(tune(samples, "{}"))
        .contains(
            "\"good\": 500 samples",
            "\"brief\": Not tuned: it is too short",
            "\"stuck\": Not tuned: its value never changes",
            "\"deaf\": Not tuned: what it is predicted from never changes");
  }

  @Test
  void aRecordingWithNothingToTuneIsRefused() {
    assertThatThrownBy(() -> tune(samples("p7", "own past", 50), "{}"))
        .isInstanceOf(TaplineException.class)
        .hasMessageContainingAll("p7", "at least 164 samples", "it has 50");
    assertThatThrownBy(() -> tune(samples("p7", "own past", 50), "taps: 5000"))
        .hasMessageContaining("at most 4096 taps");
    assertThatThrownBy(() -> tune(List.of(), "{}")).hasMessageContaining("no usable sample");
  }

  /** A linear system with two active weights, and noise of variance 0.01. */
  @Test
  void theUsersOtherSettingsCarryOver() {
    String given = "{coverage: 0.8, seasons: false, forecast: {horizon: 90m, every: 5}}";
    List<Sample> samples = Feed.samples(500, n -> Sample.of("c", n, random.nextGaussian()));
    Model printed = Models.parse(tune(samples, given)).forChannel("c");
    assertThat(printed).isEqualTo(Models.parse(given).forChannel("c"));
  }

  private List<Sample> samples(String channel, String kind, int count) {
    List<Sample> samples = new ArrayList<>();
    double[] line = new double[16];
    for (int n = 0; n < count; n++) {
      if (kind.equals("regressors")) {
        Arrays.setAll(line, i -> random.nextGaussian());
      } else {
        System.arraycopy(line, 0, line, 1, line.length - 1);
        line[0] =
            kind.equals("reference")
                ? random.nextGaussian()
                : n == 0 ? 0 : samples.get(n - 1).value();
      }
      Sample sample =
          Sample.of(channel, n, 0.5 * line[0] - 0.3 * line[1] + random.nextGaussian(0, 0.1));
      samples.add(
          switch (kind) {
            case "reference" -> sample.withReference(line[0]);
            case "regressors" -> sample.withRegressors(line);
            default -> sample;
          });
    }
    return samples;
  }

  private static void assertStable(String text, List<Sample> samples, double limit) {
    int taps = Models.parse(text).forChannel("c").filter().taps();
    for (String rule : FIXED_RULES) {
      String model = "{rule: %s, taps: %d, %s}".formatted(rule, taps, cell(text, rule, SETTINGS));
      Channel channel = new Channel(Models.parse(model).forChannel("c"));
      assertThat(samples.stream().map(sample -> (Result) channel.process(sample)))
          .as(model)
          .filteredOn(r -> r.event() == Event.DIVERGED || Math.abs(r.residual()) > limit)
          .isEmpty();
    }
  }

  private static String tune(List<Sample> samples, String model) {
    return Tuning.of(samples::forEach, Models.parse(model), 0.1, reject -> {}).text();
  }

  private static String cell(String text, String rule, int column) {
    String row =
        text.lines().filter(line -> line.startsWith("# | " + rule + " ")).findFirst().orElseThrow();
    return row.split("\\|", -1)[column].strip();
  }

  private static long count(String cell) {
    return Long.parseLong(cell.replace(",", ""));
  }

  private static double secondHalfMse(List<Sample> samples, Models models) {
    Channel channel = new Channel(models.forChannel("c"));
    double[] residuals =
        samples.stream().mapToDouble(s -> ((Result) channel.process(s)).residual()).toArray();
    return Arrays.stream(residuals)
        .skip(samples.size() / 2)
        .map(r -> r * r)
        .average()
        .orElseThrow();
  }
}
