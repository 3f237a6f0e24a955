package io.tapline.filter.auto;

import io.tapline.filter.Step;
import io.tapline.kernel.SelfTuningKernel;
import io.tapline.state.SavedSections;
import io.tapline.state.StateWriter;

/** One way to forecast a channel's next change, from the {@link Features} that the mix keeps. */
interface Expert {
  /** How many forecasts it makes, each of which has its own share in the mix. */
  default int forecasts() {
    return 1;
  }

  /** Forecasts the change from the last value, for the sample that the features now describe. */
  double predict(int forecast, Step step);

  /** Adapts to the value just forecast, before the history takes it in. */
  default void learn(double value, SelfTuningKernel kernel) {}

  /** Adds a share of a forecast's weights to those of the mix, which lie as the features do. */
  default void addWeights(int forecast, double share, double[] mix) {}

  /** Writes its section, if it learns anything. */
  default void save(StateWriter out) {}

  /** Takes up what it learned, and says whether there was any such thing. */
  default boolean load(SavedSections saved) {
    return false;
  }

  /** The size of the changes that it is scaled to; 0 if it keeps no such scale. */
  default double changeScale() {
    return 0;
  }

  /** No change. */
  record LastValue() implements Expert {
    @Override
    public double predict(int forecast, Step step) {
      return 0;
    }
  }

  /** A return to one of the history's running means, which suits mere noise. */
  record RunningMean(Features features, int level) implements Expert {
    @Override
    public double predict(int forecast, Step step) {
      return -features.rows[features.levelGap(level)];
    }

    @Override
    public void addWeights(int forecast, double share, double[] mix) {
      mix[features.levelGap(level)] -= share;
    }
  }
}
