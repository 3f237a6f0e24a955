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

  private ExpertMix(Features features, IntFunction<Mixer> mixerOf, Expert... experts) {
    this.features = features;
    this.experts = experts;
    int forecasts = 0;
    for (Expert expert : experts) {
      forecasts += expert.forecasts();
    }
    mixer = mixerOf.apply(forecasts);
  }

  /** A new filter. */
  public static Filter create(FilterSpec.SelfTuning spec, Shape shape) {
    return spec.rule() == Rule.AUTO
        ? new JumpGuard(auto(spec.taps(), shape), spec.taps(), shape)
        : ofRule(spec.rule(), spec.taps(), shape);
  }

  /**
   * One of the papers' rules with no eta. One bank of its filters predicts the next change from
   * past changes, which suits drifting signals, and one the next deviation from the mean.
   */
  private static ExpertMix ofRule(Rule rule, int taps, Shape shape) {
    Features features = new Features(taps, taps, shape, /* startsLevel= */ false);
    return new ExpertMix(
        features,
        Mixer.ByLoss::new,
        new Expert.LastValue(),
        GradientBank.ofChanges(rule, SLOW_AND_FAST, features, /* catchesUp= */ false),
        GradientBank.ofDeviations(rule, SLOW_AND_FAST, features, /* catchesUp= */ false));
  }

  /**
   * EGU's banks see every feature, find the few that matter and follow change. Beside them stand a
   * least-squares fit, for features so alike that gradients crawl, and two plain averages.
   */
  private static ExpertMix auto(int taps, Shape shape) {
    boolean reference = shape.kind() == Shape.Kind.REFERENCE;
    int ownTaps = reference ? Math.min(taps, MAX_OWN_TAPS_BESIDE_REFERENCE) : taps;
    Features features = new Features(ownTaps, taps, shape, /* startsLevel= */ true);
    GradientBank changes =
        GradientBank.ofChanges(Rule.EGU, SLOW_AND_FAST, features, /* catchesUp= */ true);
    // On the channel's own past, a fast filter on deviations adds nothing to that on changes.
    int deviationFilters = shape.width() == 0 ? SLOW_ONLY : SLOW_AND_FAST;
    return new ExpertMix(
        features,
        Mixer.ByRegret::new,
        new Expert.LastValue(),
        changes,
        GradientBank.ofDeviations(Rule.EGU, deviationFilters, features, /* catchesUp= */ true),
        new RobustRidgeFit(features, reference, changes),
        new Expert.RunningMean(features, 0),
        new Expert.RunningMean(features, LONGEST_LEVEL));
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
  public void save(StateWriter out) {
    StateSection.HISTORY.write(out, features.history::save);
    StateSection.MIXER.write(out, mixer::save);
    for (Expert expert : experts) {
      expert.save(out);
    }
  }

  @Override
  public void load(SavedSections saved) {
    saved.read(StateSection.HISTORY, features.history::load);
    saved.read(StateSection.MIXER, mixer::load);
    for (Expert expert : experts) {
      expert.load(saved);
    }
  }
}
