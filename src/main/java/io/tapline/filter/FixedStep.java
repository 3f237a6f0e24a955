package io.tapline.filter;

/** Makes the filters that run a textbook recurrence on raw values. */
final class FixedStep {
  private FixedStep() {}

  static Filter create(FilterSpec spec, Shape shape) {
    throw new UnsupportedOperationException(spec + " " + shape);
  }
}
