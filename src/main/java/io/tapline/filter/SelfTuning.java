package io.tapline.filter;

import static io.tapline.filter.History.LONGEST_LEVEL;

import io.tapline.kernel.TuningKernel;

/**
 * A filter that needs no step size and does not care for scale or offset. It mixes the last value
 * with slow and fast gradient filters on two views: one predicts the next change from past changes,
 * which suits drifting signals, and one the next deviation from the mean, which suits steady ones.
 *
 * <p>This is what the papers' rules run when given no eta. {@link Auto} adds experts to it.
 */
sealed class SelfTuning implements Filter permits Auto {
  final Features features;
  final View changes;
  final Mixer mixer;
  final View deviations;

  /**
   * The mixer's experts are the last value, the filters on changes, those on deviations, and then
   * any that a subclass fills in.
   */
  SelfTuning(Rule rule, Features features, int deviationFilters, Mixer mixer) {
    this.features = features;
    this.mixer = mixer;
    changes = View.ofChanges(rule, View.SLOW_AND_FAST, features);
    deviations = View.ofDeviations(rule, deviationFilters, features);
  }

  static Filter create(FilterSpec spec, Shape shape) {
    if (spec.rule() == Rule.AUTO) {
      return new JumpGuard(Auto.create(spec.taps(), shape), spec.taps(), shape);
    }
    Features features = new Features(spec.taps(), spec.taps(), shape, /* startsLevel= */ false);
    Mixer mixer = new Mixer.ByLoss(experts(View.SLOW_AND_FAST));
    return new SelfTuning(spec.rule(), features, View.SLOW_AND_FAST, mixer);
  }

  /** How many of the mixer's experts are this class's. */
  static int experts(int deviationFilters) {
    return 1 + View.SLOW_AND_FAST + deviationFilters;
  }

  @Override
  public final double predict(double[] x, int from) {
    features.describe(x, from);
    if (features.history.isEmpty()) {
      return Double.NaN;
    }
    forecast();
    return features.history.value(0) + mixer.mix();
  }

  @Override
  public final void learn(double value) {
    if (!features.history.isEmpty()) {
      adapt(value, TuningKernel.ofThread(features.movedFrom));
    }
    features.advance(value);
  }

  @Override
  public final void observe(double value) {
    features.advance(value);
  }

  @Override
  public final double[] weights() {
    double[] mix = new double[features.movedFrom];
    addWeights(mixer.shares(), mix);
    return features.explain(mix);
  }

  @Override
  public void save(StateWriter out) {
    features.history.save(out);
    changes.save(out);
    deviations.save(out);
    mixer.save(out);
  }

  @Override
  public void load(StateReader in) {
    features.history.load(in);
    changes.load(in);
    deviations.load(in);
    mixer.load(in);
  }

  /** Fills in the mixer's forecasts. That of the last value is always no change. */
  void forecast() {
    int expert = 1;
    for (int filter = 0; filter < changes.filters; filter++) {
      mixer.forecasts[expert++] = changes.predict(filter);
    }
    double aboveMean = features.rows[features.levelGap(LONGEST_LEVEL)];
    for (int filter = 0; filter < deviations.filters; filter++) {
      mixer.forecasts[expert++] = deviations.predict(filter) - aboveMean;
    }
  }

  void adapt(double value, TuningKernel kernel) {
    double change = value - features.history.value(0);
    mixer.score(change, features);
    changes.learn(change, change != 0, kernel);
    deviations.learn(value - features.history.level(LONGEST_LEVEL), change != 0, kernel);
  }

  /** Adds each expert's weights on the features, times its share, to {@code mix}. */
  void addWeights(double[] shares, double[] mix) {
    int expert = 1;
    for (int filter = 0; filter < changes.filters; filter++) {
      changes.addWeights(filter, shares[expert++], mix);
    }
    for (int filter = 0; filter < deviations.filters; filter++) {
      mix[features.levelGap(LONGEST_LEVEL)] -= shares[expert];
      deviations.addWeights(filter, shares[expert++], mix);
    }
  }
}
