package io.tapline.testing;

import io.tapline.filter.Filter;
import io.tapline.filter.FilterSpec;
import io.tapline.filter.Shape;
import io.tapline.filter.Step;
import io.tapline.learner.Learner;

/** Makes a filter with no channel around it. */
public final class Filters {
  private Filters() {}

  public static Filter create(FilterSpec spec, Shape shape) {
    return Learner.newFilter(spec, shape);
  }

  /** A sample with no time, whose x is the whole array. */
  public static Step step(double... x) {
    return Step.of(x, Shape.regressors(x.length));
  }
}
