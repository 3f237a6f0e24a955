package io.tapline.filter;

/** Makes the filters that need no step size. */
final class SelfTuning {
  private SelfTuning() {}

  static Filter create(FilterSpec spec, Shape shape) {
    throw new UnsupportedOperationException(spec + " " + shape);
  }
}
