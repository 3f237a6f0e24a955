package io.tapline.kernel;

import java.util.Arrays;

/** The kernel in plain Java. */
final class ScalarKernel extends Kernel {
  @Override
  public void step(double[] z, double keep, double gain, double[] x, int from) {
    stepFrom(0, z, keep, gain, x, from);
  }

  /** {@link #step} for the entries from {@code start} on. */
  static void stepFrom(int start, double[] z, double keep, double gain, double[] x, int from) {
    for (int i = start; i < z.length; i++) {
      z[i] = z[i] * keep + x[from + i] * gain;
    }
  }

  @Override
  void partialDots(double[] a, int aFrom, double[] b, int bFrom, int count) {
    // Four sums at a time stay in registers and hide each other's latency.
    for (int slot = 0; slot < DOT_STRIDE; slot += 4) {
      double first = 0;
      double second = 0;
      double third = 0;
      double fourth = 0;
      for (int i = slot; i < count; i += DOT_STRIDE) {
        first += a[aFrom + i] * b[bFrom + i];
        second += a[aFrom + i + 1] * b[bFrom + i + 1];
        third += a[aFrom + i + 2] * b[bFrom + i + 2];
        fourth += a[aFrom + i + 3] * b[bFrom + i + 3];
      }
      partial[slot] = first;
      partial[slot + 1] = second;
      partial[slot + 2] = third;
      partial[slot + 3] = fourth;
    }
  }

  @Override
  void partialHyperbolics(double[] z, double[] x, int from, int count) {
    Arrays.fill(partial, 0);
    for (int i = 0; i < count; i++) {
      Hyperbolic.accumulate(z[i], x[from + i], partial, i & (GROUP - 1));
    }
  }
}
