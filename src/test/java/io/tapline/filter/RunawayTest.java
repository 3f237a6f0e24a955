package io.tapline.filter;

import static org.assertj.core.api.Assertions.assertThat;

import io.tapline.channel.Channel;
import io.tapline.channel.Event;
import io.tapline.channel.Model;
import io.tapline.channel.Result;
import io.tapline.channel.Sample;
import io.tapline.config.Models;
import io.tapline.state.SavedSections;
import io.tapline.state.StateReader;
import io.tapline.state.StateSection;
import io.tapline.state.StateWriter;
import io.tapline.testing.Filters;
import io.tapline.testing.Speech;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.IntFunction;
import java.util.function.IntToDoubleFunction;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** A burst far beyond the signal is a runaway though it dies down; a surprise is not. */
class RunawayTest {
  private static final int TAPS = 8;
  private static final int SAMPLES = 4000;

  private final double[] noise =
      DoubleStream.generate(new SplittableRandom(1)::nextGaussian).limit(2 * SAMPLES).toArray();

  /** Left alone, each of these bursts to between 20 and 30,000, and then dies down. */
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          rule: gd, eta: 1                        | 1    | 1    | 10
          rule: egu, eta: 0.5                     | 1    | 1    | 10
          rule: eg, eta: 0.16, u: 100             | 1    | 1    | 10
          rule: two-step, eta: 1.25               | 1    | 1    | 10
          rule: two-step, eta: 1.25e-8            | 1e4  | 1e-3 | 1e-2
          rule: two-step, eta: 1.25e8             | 1e-4 | 1e3  | 1e4
          rule: two-step-eg, eta: 0.2, u: 100     | 1    | 1    | 10
          rule: nlms, mu: 1.9, epsilon: 0         | 1    | 1    | 10
          rule: rls, forgetting: 0.5, delta: 1e-9 | 1    | 1    | 200
          """)
  void aBurstOnSpeechIsStoppedAtAnyScale(
      String settings, double xScale, double valueScale, double limit) {
    Model model = Models.parse("{" + settings + "}").forChannel("mic");
    List<Sample> samples =
        Speech.samples(1, 20_000, true).stream()
            .map(s -> sample(valueScale * s.value()).withReference(xScale * s.x()[0]))
            .toList();
    Channel channel = new Channel(model);
    List<Result> results = run(channel, samples);

    assertThat(events(results)).contains(Event.DIVERGED);
    assertThat(worst(results)).isLessThan(limit);
    assertThat(channel.takeAdvice().orElseThrow()).contains("diverged", "model.");
  }

  @Test
  void theGuardIsRestoredWithItsChannel() {
    Model model = Model.of(FilterSpec.fixedStep(Rule.TWO_STEP, 16, 3, 0));
    List<Sample> samples = Speech.samples(1, 6000, true);
    List<Result> results = run(new Channel(model), samples);
    assertThat(events(results)).contains(Event.DIVERGED);

    Channel restored = new Channel(model);
    for (int n = 0; n < samples.size(); n++) {
      restored = Channel.restore(restored.save(), model);
      assertThat(restored.process(samples.get(n))).isEqualTo(results.get(n));
    }
  }

  @Test
  void weightsFromStateThatHadNoGuardAreTrusted() {
    StateWriter saved = new StateWriter();
    StateSection.FIXED_STEP.write(
        saved,
        out -> {
          // The count of steps, the one weight, and the count of thrashing steps.
          out.writeLong(5000);
          out.writeDouble(1e3);
          out.writeByte(0);
        });
    Filter filter = Filters.create(FilterSpec.fixedStep(Rule.GD, 1, 1e-9, 0), Shape.regressors(1));
    filter.load(new SavedSections(new StateReader(saved.take())));
    for (int n = 0; n < SAMPLES; n++) {
      assertThat(filter.predict(Filters.step(noise[n]))).isFinite();
      filter.learn(0);
    }
  }

  @ParameterizedTest
  @EnumSource(names = "AUTO", mode = EnumSource.Mode.EXCLUDE)
  void spikesAreNoRunaway(Rule rule) {
    IntToDoubleFunction spiky = n -> noise[n] + (n % 1000 == 999 ? 300 : 0);
    Spec spec = new Spec(rule, TAPS).eta(2e-6).u(4);
    assertCalm(spec, n -> sample(spiky.applyAsDouble(n)));
    assertCalm(spec, n -> sample(spiky.applyAsDouble(n)).withReference(noise[n]));
    assertCalm(spec, n -> sample(noise[n]).withReference(spiky.applyAsDouble(n)));
  }

  @ParameterizedTest
  @EnumSource(names = {"GD", "NLMS", "RLS"})
  void aSpikeInXIsNoRunawayOnceTheWeightsAreLearned(Rule rule) {
    double size = rule == Rule.GD ? 100 : 1e6;
    assertCalm(
        new Spec(rule, 1).eta(4e-4),
        n -> sample(noise[n]).withRegressors(n == SAMPLES - 500 ? size : noise[n]));
  }

  @ParameterizedTest
  @EnumSource(names = "AUTO", mode = EnumSource.Mode.EXCLUDE)
  void noiseAfterSilenceIsNoRunaway(Rule rule) {
    Spec spec = new Spec(rule, TAPS).eta(2e-3).u(4).rls(0.99, 0.01);
    for (double floor : new double[] {0, 1e-6}) {
      IntToDoubleFunction x = n -> noise[n] * (n % 2000 < 1700 ? floor : 1);
      assertCalm(spec, n -> sample(x.applyAsDouble(n)));
      assertCalm(
          spec,
          n ->
              sample(x.applyAsDouble(n) + 1e-3 * noise[n + SAMPLES])
                  .withReference(x.applyAsDouble(n)));
    }
  }

  @Test
  void aJumpThatIsForetoldIsNoRunaway() {
    IntToDoubleFunction x = n -> n < 0 ? 0 : noise[n] * (n < 3000 ? 1e-4 : 1);
    assertCalm(
        new Spec(Rule.NLMS, 128).nlms(1, 0),
        n -> sample(x.applyAsDouble(n - 120)).withReference(x.applyAsDouble(n)));
  }

  @ParameterizedTest
  @EnumSource(names = "AUTO", mode = EnumSource.Mode.EXCLUDE)
  void largeStartingWeightsAreNoRunaway(Rule rule) {
    Spec spec = new Spec(rule, 3).eta(1e-8).u(4000).weights(0, 0, 1000);
    assertCalm(spec, n -> sample(0.01 * noise[n]).withReference(noise[n]));
  }

  @ParameterizedTest
  @EnumSource(names = "AUTO", mode = EnumSource.Mode.EXCLUDE)
  void aLargeOffsetIsNoRunawayEvenIfItDropsOut(Rule rule) {
    Spec spec = new Spec(rule, TAPS).eta(1e-12).u(4);
    assertCalm(spec, n -> sample(101_325 + noise[n]));
    assertCalm(
        spec, n -> sample(noise[n]).withRegressors(n == 3000 ? 0 : 101_325 + noise[n], 101_325));
  }

  private static void assertCalm(Spec spec, IntFunction<Sample> samples) {
    Channel channel = new Channel(Model.of(spec.build()));
    List<Result> results = run(channel, IntStream.range(0, SAMPLES).mapToObj(samples).toList());
    assertThat(events(results)).containsOnly(Event.NONE);
  }

  private static List<Result> run(Channel channel, List<Sample> samples) {
    return samples.stream().map(sample -> (Result) channel.process(sample)).toList();
  }

  private static List<Event> events(List<Result> results) {
    return results.stream().map(Result::event).distinct().toList();
  }

  private static double worst(List<Result> results) {
    return results.stream().mapToDouble(result -> Math.abs(result.residual())).max().orElseThrow();
  }

  private static Sample sample(double value) {
    return Sample.of("mic", 0, value);
  }
}
