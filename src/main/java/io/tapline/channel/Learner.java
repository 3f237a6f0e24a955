package io.tapline.channel;

import io.tapline.filter.Filter;
import io.tapline.filter.Filters;
import io.tapline.filter.Shape;

/** All that a channel has learned, and forgets at a reset: filter, rolling MSE and alarm state. */
final class Learner {
  /** A prediction this many times anything the channel has been given is a runaway. */
  private static final double RUNAWAY_RATIO = 1e6;

  /** Keeps squared residuals, and their sums, finite. */
  private static final double MAX_PREDICTION = RUNAWAY_RATIO * Sample.MAX_SIZE;

  final Model model;
  final Shape shape;
  final Detector detector;
  final RollingMse mse;
  Filter filter;

  /** The largest size of any value or x so far. */
  double peak;

  /** Of the latest sample. */
  double prediction;

  boolean alarm;

  private final boolean mayRunAway;

  Learner(Model model, Shape shape, Pages pages) {
    this.model = model;
    this.shape = shape;
    detector = new Detector(model.sensitivity());
    filter = Filters.create(model.filter(), shape);
    mse = new RollingMse(model.mseWindow(), pages);
    mayRunAway = !model.filter().selfTuning();
  }

  /** Predicts a value, and says whether the prediction can be used. */
  boolean predict(double value, double[] x, int from) {
    prediction = filter.predict(x, from);
    if (!mayRunAway) {
      return true;
    }
    widenPeak(value);
    for (int i = 0; i < shape.width(); i++) {
      widenPeak(x[from + i]);
    }
    // Tiny signals get the room of unit ones, so that noise after silence is no runaway.
    return Math.abs(prediction) <= RUNAWAY_RATIO * (peak + 1);
  }

  /** Replaces a filter that ran away, and predicts again. */
  void restartFilter(double[] x, int from) {
    filter = Filters.create(model.filter(), shape);
    prediction = Math.max(-MAX_PREDICTION, Math.min(MAX_PREDICTION, filter.predict(x, from)));
  }

  /** Scores the value just predicted and, unless frozen, adapts to it. */
  void take(double value, boolean frozen) {
    // Even a frozen self-tuning filter needs one value to start from.
    boolean first = Double.isNaN(prediction);
    if (frozen && !first) {
      filter.observe(value);
    } else {
      filter.learn(value);
    }
    if (!first) {
      mse.add(value - prediction);
      alarm = detector.update(value, value - prediction);
    }
  }

  private void widenPeak(double number) {
    if (Math.abs(number) > peak) {
      peak = Math.abs(number);
    }
  }
}
