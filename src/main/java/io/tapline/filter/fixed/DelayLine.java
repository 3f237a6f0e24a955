package io.tapline.filter.fixed;

import io.tapline.filter.Shape;
import io.tapline.kernel.FixedStepKernel;
import io.tapline.state.StateReader;
import io.tapline.state.StateWriter;

/**
 * The inputs that a fixed-step filter weighs, newest first: a delay line, or the given regressors.
 * They are {@code length} consecutive entries of {@code values} from {@code start}.
 */
final class DelayLine {
  /** Free room ahead of a delay line. It slides into that, and is moved back once it is used up. */
  private static final int MIN_SLACK = 32;

  final int length;
  final double[] values;
  int start;

  private final Shape.Kind kind;

  DelayLine(Shape shape, int taps) {
    kind = shape.kind();
    length = shape.inputs(taps);
    start = kind == Shape.Kind.REGRESSORS ? 0 : Math.max(MIN_SLACK, length / 4);
    values = new double[start + length];
  }

  /** Takes what a sample brings beside its value. */
  void takeInput(double[] x, int from) {
    if (kind == Shape.Kind.REFERENCE) {
      push(Double.isNaN(x[from]) ? values[start] : x[from]);
    } else if (kind == Shape.Kind.REGRESSORS) {
      System.arraycopy(x, from, values, 0, length);
    }
  }

  /** Takes the sample's value, once it has been learned. */
  void takeValue(double value) {
    if (kind == Shape.Kind.OWN_PAST) {
      push(value);
    }
  }

  double largestSize() {
    return FixedStepKernel.largestSize(values, start, length);
  }

  /** As {@link #largestSize}, but of a delay line only so many of the newest taps. */
  double largestOfLatest(int count) {
    return kind == Shape.Kind.REGRESSORS
        ? largestSize()
        : FixedStepKernel.largestSize(values, start, Math.min(count, length));
  }

  void save(StateWriter out) {
    if (kind != Shape.Kind.REGRESSORS) {
      out.writeDoubles(values, start, length);
    }
  }

  void load(StateReader in) {
    if (kind != Shape.Kind.REGRESSORS) {
      in.readDoubles(values, start, length);
    }
  }

  private void push(double newest) {
    if (start == 0) {
      start = values.length - length;
      System.arraycopy(values, 0, values, start, length);
    }
    values[--start] = newest;
  }
}
