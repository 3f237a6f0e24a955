package io.tapline.testing;

import io.tapline.filter.Filter;
import io.tapline.filter.FilterSpec;
import io.tapline.filter.Shape;
import io.tapline.filter.Step;
import io.tapline.filter.auto.ExpertMix;
import io.tapline.filter.fixed.FixedStep;

/** Makes a filter with no channel around it. */
public final class Filters {
  private Filters() {}

  public static Filter create(FilterSpec spec, Shape shape) {
    return spec instanceof FilterSpec.Fixed fixed
        ? FixedStep.create(fixed, shape)
        : ExpertMix.create((FilterSpec.SelfTuning) spec, shape);
  }

  /** A sample with no time, whose x is the whole array. */
  public static Step step(double... x) {
    return Step.of(x, Shape.regressors(x.length));
  }
}
