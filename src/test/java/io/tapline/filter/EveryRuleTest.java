package io.tapline.filter;

import static org.assertj.core.api.Assertions.assertThat;

import com.sun.management.ThreadMXBean;
import io.tapline.channel.Channel;
import io.tapline.channel.ChannelSummary;
import io.tapline.channel.Control;
import io.tapline.channel.Event;
import io.tapline.channel.Model;
import io.tapline.channel.Reject;
import io.tapline.channel.Result;
import io.tapline.channel.Sample;
import io.tapline.testing.Filters;
import java.lang.management.ManagementFactory;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import org.awaitility.Awaitility;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** One battery for every rule, fixed-step and self-tuning, on every kind of sample. */
@ParameterizedClass(name = "{0}, {1}")
@MethodSource("everyRuleAndKind")
class EveryRuleTest {
  /** Whole vectors and a tail. */
  private static final int TAPS = 19;

  private static final int LEARNING_TIME = 6000;

  private final FilterSpec spec;
  private final Model model;
  private final Shape.Kind kind;
  private final Signal signal;
  private final Channel channel;

  EveryRuleTest(FilterSpec spec, Shape.Kind kind) {
    this.spec = spec;
    this.kind = kind;
    model = Model.of(spec);
    signal = new Signal(kind, TAPS);
    channel = new Channel(model);
  }

  static List<Arguments> everyRuleAndKind() {
    List<Arguments> all = new ArrayList<>();
    for (Shape.Kind kind : Shape.Kind.values()) {
      for (Rule rule : Rule.values()) {
        all.add(Arguments.of(Named.of(rule.label(), FilterSpec.of(rule, TAPS)), kind));
        if (rule.takesLearningRate()) {
          FilterSpec fixed =
              FilterSpec.fixedStep(rule, TAPS, rule.hasTotalWeight() ? 6e-3 : 2e-3, 4);
          all.add(Arguments.of(Named.of(rule.label() + " with eta", fixed), kind));
        }
      }
    }
    return all;
  }

  @Test
  void learnsAKnownSystem() {
    signal.train(channel, LEARNING_TIME);
    assertThatItHasLearned();
    assertThat(channel.takeAdvice()).isEmpty();
  }

  @Test
  void restoredAtEverySampleItContinuesBitForBit() {
    Channel restored = new Channel(model);
    for (int n = 0; n < 1100; n++) {
      Sample sample = n == 700 ? signal.flat(1e9) : signal.next();
      restored = Channel.restore(restored.save(), model);
      assertThat(restored.process(sample)).isEqualTo(channel.process(sample));
    }
    assertThat(restored.save()).isEqualTo(channel.save());
  }

  @Test
  void copiesAreIndependent() {
    signal.train(channel, 100);
    byte[] state = channel.save();
    Channel copy = Channel.restore(state, model);

    signal.train(copy, 100);
    assertThat(channel.save()).isEqualTo(state);
    byte[] copyState = copy.save();
    signal.train(channel, 100);
    assertThat(copy.save()).isEqualTo(copyState).isNotEqualTo(state);
  }

  @Test
  void savedStateAloneGivesTheWeights() {
    signal.train(channel, 300);
    assertThat(ChannelSummary.of(channel.save()).orElseThrow().weights()).isEqualTo(weights());
  }

  /** Vectors are objects until C2 has compiled their loop, so this waits for that. */
  @Test
  void allocatesNothingForASample() {
    ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
    Filter filter = Filters.create(spec, signal.shape);
    int samples = 2000;
    Awaitility.await()
        .pollInSameThread()
        .pollInterval(Duration.ofMillis(1))
        .atMost(Duration.ofMinutes(1))
        .untilAsserted(() -> {
          long before = threads.getCurrentThreadAllocatedBytes();
          signal.train(filter, samples);
          assertThat(threads.getCurrentThreadAllocatedBytes() - before).isLessThan(samples);
        });
  }

  @Test
  void frozenItKeepsItsWeightsAndGoesOnPredicting() {
    signal.train(channel, LEARNING_TIME);
    double[] learned = weights();

    channel.control(Control.Action.FREEZE);
    assertThatItHasLearned();
    assertThat(weights()).isEqualTo(learned);

    channel.control(Control.Action.RESUME);
    signal.train(channel, 10);
    assertThat(weights()).isNotEqualTo(learned);
  }

  @Test
  void afterLongSilenceItLearnsAsWellAsANewChannel() {
    Sample zero = signal.flat(0);
    for (int n = 0; n < 100_000; n++) {
      channel.process(zero);
    }
    Channel fresh = new Channel(model);
    Signal same = new Signal(kind, TAPS);
    signal.train(channel, 2000);
    same.train(fresh, 2000);
    assertThat(signal.train(channel, 2000)).isLessThan(1.2 * same.train(fresh, 2000));
  }

  @Test
  void learnsAgainAfterAHugeSpike() {
    signal.train(channel, 1000);
    channel.process(signal.flat(1e9));
    // RLS weighs the spike by its square, and needs 50 memories to forget it.
    signal.train(channel, 10 * LEARNING_TIME);
    assertThatItHasLearned();
  }

  @Test
  void everyNumberIsFiniteWhateverTheScale() {
    Random random = new Random(3);
    channel.process(signal.flat(1));
    for (double scale : new double[] {101_325, 230, 1e-6, 1e100, 0, 1e-300, 1e50, 1}) {
      for (int n = 0; n < 200; n++) {
        double number = n < 100 ? scale : scale * (2 * random.nextDouble() - 1);
        Result result = (Result) channel.process(signal.flat(number));
        assertThat(result.prediction() + result.mse() + result.score()).isFinite();
        assertThat(Arrays.stream(weights()).allMatch(Double::isFinite)).isTrue();
      }
    }
  }

  @Test
  void aLoudSampleAfterFaintOnesIsNoRunaway() {
    for (int n = 0; n < 8; n++) {
      channel.process(signal.flat(1e-6));
    }
    for (int n = 0; n < 8; n++) {
      Result result = (Result) channel.process(signal.flat(1));
      assertThat(result.event()).isEqualTo(Event.NONE);
      assertThat(result.prediction()).isBetween(-4.0, 4.0);
    }
  }

  @Test
  void anUnusableNumberChangesNothingButAReferencesDelayLine() {
    signal.train(channel, 50);
    byte[] state = channel.save();
    double[] learned = weights();
    for (double number : new double[] {Double.NaN, Double.POSITIVE_INFINITY, -1e101}) {
      assertThat(channel.process(signal.flat(number))).isInstanceOf(Reject.class);
    }
    assertThat(weights()).isEqualTo(learned);
    assertThat(Arrays.equals(channel.save(), state))
        .isEqualTo(!signal.shape.equals(Shape.REFERENCE));
  }

  /** Predicting zero would give 2.1 times the least on the own past, and 120 times otherwise. */
  private void assertThatItHasLearned() {
    assertThat(signal.train(channel, 2000)).isLessThan(1.4 * signal.leastMse());
  }

  private double[] weights() {
    return ChannelSummary.of(channel).orElseThrow().weights();
  }
}
