package io.tapline.filter;

import static org.assertj.core.api.Assertions.assertThat;

import io.tapline.channel.Channel;
import io.tapline.channel.Event;
import io.tapline.channel.Model;
import io.tapline.channel.Result;
import io.tapline.channel.Sample;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntFunction;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** Too large a step restarts the filter and earns advice, once, that works. */
class DivergenceTest {
  private static final int SAMPLES = 3000;
  private static final Pattern ADVICE =
      Pattern.compile("the filter diverged and was restarted; set model.eta to (\\S+) or less.*");

  static List<Arguments> unstableRuns() {
    List<Arguments> runs = new ArrayList<>();
    for (Rule rule : Rule.values()) {
      if (rule.takesLearningRate()) {
        runs.add(run(rule, 0.01, "a constant 101325", n -> sample(101_325)));
        runs.add(run(rule, 0.01, "a ripple on 1000", n -> sample(1000 + 0.01 * Math.sin(n))));
        for (double eta : new double[] {0.01, 1e-4, 2e-5}) {
          runs.add(run(rule, eta, "x = value = 230", n -> sample(230).withReference(230)));
        }
        for (Shape.Kind kind : Shape.Kind.values()) {
          Signal signal = new Signal(kind, 3);
          runs.add(run(rule, 2, "noise as " + kind, n -> signal.next()));
        }
      }
    }
    return runs;
  }

  @ParameterizedTest(name = "{0} with eta {1} on {2}")
  @MethodSource("unstableRuns")
  void restartsAndAdvisesASafeStep(Rule rule, double eta, List<Sample> samples) {
    Channel channel = channel(rule, eta);
    List<String> advice = new ArrayList<>();
    List<Result> results = new ArrayList<>();
    for (Sample sample : samples) {
      results.add((Result) channel.process(sample));
      channel.takeAdvice().ifPresent(advice::add);
    }
    assertThat(results).allMatch(result -> Double.isFinite(result.prediction() + result.mse()));
    assertThat(results).anyMatch(result -> result.event() == Event.DIVERGED);
    assertThat(advice).singleElement().asString().matches(ADVICE);

    Matcher matcher = ADVICE.matcher(advice.get(0));
    Channel advised = channel(rule, Double.parseDouble(matcher.replaceFirst("$1")));
    List<Result> after = samples.stream().map(sample -> (Result) advised.process(sample)).toList();
    assertThat(advised.takeAdvice()).isEmpty();
    double power = samples.stream().mapToDouble(s -> s.value() * s.value()).sum() / SAMPLES;
    assertThat(after.get(SAMPLES - 1).mse()).isLessThan(0.8 * power);
  }

  @Test
  void aHugeTrueGainIsNoRunaway() {
    Signal signal = new Signal(Shape.Kind.REFERENCE, 3);
    Channel channel = channel(Rule.GD, 0.01);
    for (int n = 0; n < SAMPLES; n++) {
      signal.advance();
      channel.process(sample(1e12 * signal.value).withReference(signal.x[0]));
    }
    assertThat(channel.takeAdvice()).isEmpty();
  }

  @Test
  void aTargetFarBeyondTheTotalIsBlamedOnTheTotal() {
    Channel channel = channel(Rule.EG, 0.01);
    for (int n = 0; n < SAMPLES; n++) {
      Result result = (Result) channel.process(sample(1000).withRegressors(1, 0.5));
      assertThat(result.event()).isEqualTo(Event.NONE);
    }
    assertThat(channel.takeAdvice().orElseThrow()).contains("raise model.u");
  }

  private static Arguments run(Rule rule, double eta, String name, IntFunction<Sample> samples) {
    return Arguments.of(
        rule, eta, Named.of(name, IntStream.range(0, SAMPLES).mapToObj(samples).toList()));
  }

  private static Sample sample(double value) {
    return Sample.of("c", 0, value);
  }

  private static Channel channel(Rule rule, double eta) {
    return new Channel(Model.of(FilterSpec.fixedStep(rule, 16, eta, 4)));
  }
}
