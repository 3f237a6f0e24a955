package io.tapline.filter.auto;

import static io.tapline.filter.auto.GradientBank.SLOW_AND_FAST;
import static io.tapline.filter.auto.GradientBank.SLOW_ONLY;
import static io.tapline.filter.auto.History.LONGEST_LEVEL;

import io.tapline.filter.Filter;
import io.tapline.filter.FilterSpec;
import io.tapline.filter.Rule;
import io.tapline.filter.Shape;
import io.tapline.filter.Step;
import io.tapline.kernel.SelfTuningKernel;
import io.tapline.state.SavedSections;
import io.tapline.state.StateSection;
import io.tapline.state.StateWriter;
import java.util.Arrays;
import java.util.function.IntFunction;

/**
 * A filter that needs no step size and does not care for scale or offset. It averages the forecasts
 * of a list of experts, trusting each by how well it has lately done.
 */
public final class ExpertMix implements Filter {
  /** The length of an echo path is no reason to look as far into the channel's own past. */
  private static final int MAX_OWN_TAPS_BESIDE_REFERENCE = 16;

  private final Features features;
  private final Expert[] experts;
  private final Mixer mixer;

  /** Whether the experts see the channel's own past, or only x. */
  private final boolean ownPast;

  private ExpertMix(
      Features features, boolean ownPast, IntFunction<Mixer> mixerOf, Expert... experts) {
    this.features = features;
    this.ownPast = ownPast;
    this.experts = experts;
    int forecasts = 0;
    for (Expert expert : experts) {
      forecasts += expert.forecasts();
    }
    mixer = mixerOf.apply(forecasts);
  }

  /** A new filter. */
  public static Filter create(FilterSpec.SelfTuning spec, Shape shape) {
    boolean ownPast = spec.usesOwnPast(shape);
    return spec.rule() == Rule.AUTO
        ? new Watchdog(
            () -> new JumpGuard(auto(spec.taps(), shape, ownPast), spec.taps(), shape, ownPast),
            ownPast)
        : ofRule(spec.rule(), spec.taps(), shape, ownPast);
  }

  /**
   * One of the papers' rules with no eta. One bank of its filters predicts the next change from
   * past changes, which suits drifting signals, and one the next deviation from the mean.
   */
  private static ExpertMix ofRule(Rule rule, int taps, Shape shape, boolean ownPast) {
    Features features = new Features(taps, taps, shape, /* startsLevel= */ false);
    Expert deviations =
        GradientBank.ofDeviations(rule, SLOW_AND_FAST, features, /* catchesUp= */ false);
    if (!ownPast) {
      return new ExpertMix(features, false, Mixer.ByLoss::new, deviations);
    }
    return new ExpertMix(
        features,
        true,
        Mixer.ByLoss::new,
        new Expert.LastValue(),
        GradientBank.ofChanges(rule, SLOW_AND_FAST, features, /* catchesUp= */ false),
        deviations);
  }

  /**
   * EGU's banks see every feature, find the few that matter and follow change. Beside them stand a
   * least-squares fit, for features so alike that gradients crawl, and two plain averages.
   */
  private static ExpertMix auto(int taps, Shape shape, boolean ownPast) {
    boolean reference = shape.kind() == Shape.Kind.REFERENCE;
    int ownTaps = reference ? Math.min(taps, MAX_OWN_TAPS_BESIDE_REFERENCE) : taps;
    Features features = new Features(ownTaps, taps, shape, /* startsLevel= */ true);
    // On the channel's own past, a fast filter on deviations adds nothing to that on changes.
    int deviationFilters = shape.width() == 0 ? SLOW_ONLY : SLOW_AND_FAST;
    GradientBank deviations =
        GradientBank.ofDeviations(Rule.EGU, deviationFilters, features, /* catchesUp= */ true);
    Expert mean = new Expert.RunningMean(features, LONGEST_LEVEL);
    if (!ownPast) {
      Expert fit = RobustRidgeFit.ofDeviations(features, deviations);
      return new ExpertMix(features, false, Mixer.ByRegret::new, deviations, fit, mean);
    }
    GradientBank changes =
        GradientBank.ofChanges(Rule.EGU, SLOW_AND_FAST, features, /* catchesUp= */ true);
    return new ExpertMix(
        features,
        true,
        Mixer.ByRegret::new,
        new Expert.LastValue(),
        changes,
        deviations,
        RobustRidgeFit.ofChanges(features, reference, changes),
        new Expert.RunningMean(features, 0),
        mean);
  }

  /** The size of the changes that it is scaled to; 0 if it does not see the channel's own past. */
  double changeScale() {
    double scale = 0;
    for (Expert expert : experts) {
      scale = Math.max(scale, expert.changeScale());
    }
    return scale;
  }

  @Override
  public double predict(Step step) {
    features.describe(step.x, step.from());
    if (features.history.isEmpty()) {
      return Double.NaN;
    }
    int next = 0;
    for (Expert expert : experts) {
      for (int forecast = 0, count = expert.forecasts(); forecast < count; forecast++) {
        mixer.forecasts[next++] = expert.predict(forecast, step);
      }
    }
    return features.history.value(0) + mixer.mix();
  }

  @Override
  public void learn(double value) {
    if (!features.history.isEmpty()) {
      mixer.score(value - features.history.value(0), features);
      SelfTuningKernel kernel = SelfTuningKernel.ofThread(features.movedFrom);
      for (Expert expert : experts) {
        expert.learn(value, kernel);
      }
    }
    features.advance(value);
  }

  @Override
  public void observe(double value) {
    features.advance(value);
  }

  @Override
  public void skip(Step step) {
    double expected = predict(step);
    if (!Double.isNaN(expected)) {
      features.advance(expected);
    }
  }

  @Override
  public double[] weights() {
    double[] mix = new double[features.movedFrom];
    double[] shares = mixer.shares();
    int next = 0;
    for (Expert expert : experts) {
      for (int forecast = 0; forecast < expert.forecasts(); forecast++) {
        expert.addWeights(forecast, shares[next++], mix);
      }
    }
    return features.explain(mix);
  }

  @Override
  public double intercept() {
    // An x of NaN stands for the last one.
    double[] sameX = new double[features.history.inputs];
    Arrays.fill(sameX, Double.NaN);
    double intercept = predict(Step.of(sameX, Shape.OWN_PAST));
    double[] weights = weights();
    for (int i = 0; i < weights.length; i++) {
      intercept -= weights[i] * features.input(i);
    }
    return intercept;
  }

  @Override
  public void save(StateWriter out) {
    StateSection.HISTORY.write(out, features.history::save);
    mixerSection(ownPast).write(out, mixer::save);
    for (Expert expert : experts) {
      expert.save(out);
    }
  }

  @Override
  public void load(SavedSections saved) {
    saved.read(StateSection.HISTORY, features.history::load);
    boolean sameExperts = saved.read(mixerSection(ownPast), mixer::load);
    if (!sameExperts) {
      mixer.loadTemperature(saved.peek(mixerSection(!ownPast)));
    }
    int next = 0;
    for (Expert expert : experts) {
      // After a change of own-past, the mix starts from the experts that it had before too.
      boolean trusted = expert.load(saved) || sameExperts;
      for (int forecast = 0; forecast < expert.forecasts(); forecast++, next++) {
        if (!trusted) {
          mixer.distrust(next);
        }
      }
    }
  }

  private static StateSection mixerSection(boolean ownPast) {
    return ownPast ? StateSection.MIXER : StateSection.MIXER_OF_X;
  }
}
