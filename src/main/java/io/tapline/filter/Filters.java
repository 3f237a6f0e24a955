package io.tapline.filter;

/** Makes the filter that a spec describes. */
public final class Filters {
  private Filters() {}

  /** A new filter. The spec must have no {@link FilterSpec#objectionTo} the shape. */
  public static Filter create(FilterSpec spec, Shape shape) {
    return spec.selfTuning() ? SelfTuning.create(spec, shape) : FixedStep.create(spec, shape);
  }
}
