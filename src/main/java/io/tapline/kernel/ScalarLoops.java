package io.tapline.kernel;

import static io.tapline.kernel.FixedStepKernel.DOT_STRIDE;
import static io.tapline.kernel.FixedStepKernel.GROUP;
import static io.tapline.kernel.FixedStepKernel.PRODUCT_SUMS;
import static io.tapline.kernel.FixedStepKernel.SQUARE_SUMS;

import java.util.Arrays;

/** The loops in plain Java. */
final class ScalarLoops implements Loops {
  static final Loops INSTANCE = new ScalarLoops();

  private ScalarLoops() {}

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
  public void twoStep(
      double[] z, double keep, double[] d, double carry, double gain, double[] x, int from) {
    twoStepFrom(0, z, keep, d, carry, gain, x, from);
  }

  /** {@link #twoStep} for the entries from {@code start} on. */
  static void twoStepFrom(
      int start,
      double[] z,
      double keep,
      double[] d,
      double carry,
      double gain,
      double[] x,
      int from) {
    for (int i = start; i < z.length; i++) {
      double step = d[i] * carry + x[from + i] * gain;
      d[i] = step;
      z[i] = z[i] * keep + step;
    }
  }

  @Override
  public void partialDots(double[] w, double[] x, int from, int count, double[] partial) {
    // Four sums at a time stay in registers and hide each other's latency.
    for (int slot = 0; slot < GROUP; slot += 2) {
      double first = 0;
      double second = 0;
      double nextFirst = 0;
      double nextSecond = 0;
      for (int i = slot; i < count; i += DOT_STRIDE) {
        first += w[i] * x[from + i];
        nextFirst += w[i + 1] * x[from + i + 1];
        second += w[i + GROUP] * x[from + i + GROUP];
        nextSecond += w[i + GROUP + 1] * x[from + i + GROUP + 1];
      }
      partial[PRODUCT_SUMS + slot] = first + second;
      partial[PRODUCT_SUMS + slot + 1] = nextFirst + nextSecond;
    }
  }

  @Override
  public void partialDotsAndSquares(double[] w, double[] x, int from, int count, double[] partial) {
    for (int slot = 0; slot < GROUP; slot += 2) {
      double products = 0;
      double squares = 0;
      double nextProducts = 0;
      double nextSquares = 0;
      for (int i = slot; i < count; i += GROUP) {
        double input = x[from + i];
        double nextInput = x[from + i + 1];
        products += w[i] * input;
        squares += input * input;
        nextProducts += w[i + 1] * nextInput;
        nextSquares += nextInput * nextInput;
      }
      partial[PRODUCT_SUMS + slot] = products;
      partial[PRODUCT_SUMS + slot + 1] = nextProducts;
      partial[SQUARE_SUMS + slot] = squares;
      partial[SQUARE_SUMS + slot + 1] = nextSquares;
    }
  }

  @Override
  public void partialHyperbolics(double[] z, double[] x, int from, int count, double[] partial) {
    Arrays.fill(partial, 0);
    for (int i = 0; i < count; i++) {
      Hyperbolic.accumulate(z[i], x[from + i], partial, i & (GROUP - 1));
    }
  }
}
