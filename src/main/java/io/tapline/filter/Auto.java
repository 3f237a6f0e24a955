package io.tapline.filter;

import static io.tapline.filter.History.LONGEST_LEVEL;

import io.tapline.kernel.TuningKernel;

/**
 * Self-tuning EGU with more experts in its mix. The exponentiated filters see every feature, find
 * the few that matter and follow change. Beside them stand a least-squares fit of a few features,
 * for when those are so alike that gradients crawl, and two plain averages, for mere noise.
 */
final class Auto extends SelfTuning {
  /** The levels that are experts by themselves. */
  private static final int[] AVERAGES = {0, LONGEST_LEVEL};

  /** The length of an echo path is no reason to look as far into the channel's own past. */
  private static final int MAX_OWN_TAPS_BESIDE_REFERENCE = 16;

  /**
   * A slow filter with errors this many times the fast one's is far behind, and takes its place.
   */
  private static final double CATCH_UP_RATIO = 1.25;

  private final LeastSquares fit;
  private final int fitExpert;

  private Auto(Features features, int deviationFilters, LeastSquares fit) {
    super(
        Rule.EGU,
        features,
        deviationFilters,
        new Mixer.ByRegret(experts(deviationFilters) + 1 + AVERAGES.length));
    this.fit = fit;
    fitExpert = experts(deviationFilters);
  }

  static Auto create(int taps, Shape shape) {
    boolean reference = shape.kind() == Shape.Kind.REFERENCE;
    int ownTaps = reference ? Math.min(taps, MAX_OWN_TAPS_BESIDE_REFERENCE) : taps;
    Features features = new Features(ownTaps, taps, shape, /* startsLevel= */ true);
    // On the channel's own past, a fast filter on deviations adds nothing to that on changes.
    int deviationFilters = shape.width() == 0 ? View.SLOW_ONLY : View.SLOW_AND_FAST;
    return new Auto(features, deviationFilters, new LeastSquares(features, reference));
  }

  @Override
  void forecast() {
    super.forecast();
    mixer.forecasts[fitExpert] = changes.limit(fit.predict());
    for (int i = 0; i < AVERAGES.length; i++) {
      mixer.forecasts[fitExpert + 1 + i] = -features.rows[features.levelGap(AVERAGES[i])];
    }
  }

  @Override
  void adapt(double value, TuningKernel kernel) {
    fit.learn(value - features.history.value(0), kernel);
    super.adapt(value, kernel);
    changes.catchUp(CATCH_UP_RATIO);
    deviations.catchUp(CATCH_UP_RATIO);
  }

  @Override
  void addWeights(double[] shares, double[] mix) {
    super.addWeights(shares, mix);
    fit.addWeights(shares[fitExpert], mix);
    for (int i = 0; i < AVERAGES.length; i++) {
      mix[features.levelGap(AVERAGES[i])] -= shares[fitExpert + 1 + i];
    }
  }

  @Override
  public void save(StateWriter out) {
    super.save(out);
    fit.save(out);
  }

  @Override
  public void load(StateReader in) {
    super.load(in);
    fit.load(in);
  }
}
