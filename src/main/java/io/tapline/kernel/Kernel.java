package io.tapline.kernel;

/**
 * The inner loops of the fixed-step rules. An instance holds scratch space, so each filter has its
 * own.
 *
 * <p>Every result is the same to the bit in both twins, at any vector width and in any JIT tier.
 * This class fixes the order of every sum: a twin fills a set number of interleaved partial sums,
 * and they are added up here. The twins use only operations that IEEE 754 defines exactly, which
 * rules out {@code reduceLanes} and the JDK's {@code exp}, and no fused multiply-add, which the
 * scalar twin cannot count on.
 */
public abstract sealed class Kernel permits ScalarKernel, VectorKernel {
  /** Beyond this size, sinh and cosh come too near to overflow. */
  public static final double MAX_EXPONENT = 690;

  /** The doubles in the widest vector, and so the partial sums in a group. */
  static final int GROUP = 8;

  /** A dot product does so little between additions that it needs two groups under way. */
  static final int DOT_STRIDE = 2 * GROUP;

  // Where in the scratch space each group of partial sums lies.
  static final int PRODUCT_SUMS = 0;
  static final int COSH_SUMS = GROUP;
  static final int SQUARE_SUMS = 2 * GROUP;

  final double[] partial = new double[3 * GROUP];
  private double energy;
  private double coshSum;

  Kernel() {}

  /** The faster twin on this JVM. */
  public static Kernel create() {
    return VectorSupport.usable() ? VectorKernel.newKernel() : new ScalarKernel();
  }

  /** The sum of {@code w[i] * x[from + i]}. */
  public final double dot(double[] w, double[] x, int from) {
    int whole = w.length & -DOT_STRIDE;
    double sum = 0;
    for (int i = whole; i < w.length; i++) {
      sum += w[i] * x[from + i];
    }
    if (whole == 0) {
      return sum;
    }
    partialDots(w, x, from, whole);
    return sum + sumOfGroup(PRODUCT_SUMS);
  }

  /** As {@link #dot}, but for rounding, and finds {@link #energy()} in the same pass. */
  public final double dotWithEnergy(double[] w, double[] x, int from) {
    int whole = w.length & -GROUP;
    double sum = 0;
    double squares = 0;
    for (int i = whole; i < w.length; i++) {
      sum += w[i] * x[from + i];
      squares += x[from + i] * x[from + i];
    }
    if (whole > 0) {
      partialDotsAndSquares(w, x, from, whole);
      sum += sumOfGroup(PRODUCT_SUMS);
      squares += sumOfGroup(SQUARE_SUMS);
    }
    energy = squares;
    return sum;
  }

  /** The sum of the squares of the x in the latest {@link #dotWithEnergy}. */
  public final double energy() {
    return energy;
  }

  /** Sets each {@code z[i]} to {@code keep * z[i] + gain * x[from + i]}. */
  public abstract void step(double[] z, double keep, double gain, double[] x, int from);

  /**
   * Steps d by {@code carry} and {@code gain}, then sets z to {@code keep * z + d}, in one pass.
   */
  public abstract void twoStep(
      double[] z, double keep, double[] d, double carry, double gain, double[] x, int from);

  /**
   * The sum of {@code sinh(z[i]) * x[from + i]}, or NaN if an entry of z is beyond {@link
   * #MAX_EXPONENT} in size. Also finds {@link #coshSum()}.
   */
  public final double dotSinh(double[] z, double[] x, int from) {
    int whole = z.length & -GROUP;
    partialHyperbolics(z, x, from, whole);
    for (int i = whole; i < z.length; i++) {
      Hyperbolic.accumulate(z[i], x[from + i], partial, i - whole);
    }
    coshSum = sumOfGroup(COSH_SUMS);
    // The squares come almost free, and nearly always spare the search for the largest entry.
    boolean inRange =
        sumOfGroup(SQUARE_SUMS) <= MAX_EXPONENT * MAX_EXPONENT
            || largestSize(z, 0, z.length) <= MAX_EXPONENT;
    return inRange ? sumOfGroup(PRODUCT_SUMS) : Double.NaN;
  }

  /** The sum of {@code cosh(z[i])} in the latest {@link #dotSinh}, unless that gave NaN. */
  public final double coshSum() {
    return coshSum;
  }

  /** The largest absolute value among {@code count} entries; NaN if one is NaN. */
  public static double largestSize(double[] values, int from, int count) {
    double largest = 0;
    for (int i = 0; i < count; i++) {
      largest = Math.max(largest, Math.abs(values[from + i]));
    }
    return largest;
  }

  // Each of these covers the first count entries, and slot j of a group takes j, j + 8, ... in
  // turn.

  /** Sums w x. A slot's entries go alternately to two sums, which are added at the end. */
  abstract void partialDots(double[] w, double[] x, int from, int count);

  /** Sums w x, and x squared. */
  abstract void partialDotsAndSquares(double[] w, double[] x, int from, int count);

  /** Sums x sinh z, cosh z, and z squared. */
  abstract void partialHyperbolics(double[] z, double[] x, int from, int count);

  private double sumOfGroup(int at) {
    double[] p = partial;
    return ((p[at] + p[at + 1]) + (p[at + 2] + p[at + 3]))
        + ((p[at + 4] + p[at + 5]) + (p[at + 6] + p[at + 7]));
  }
}
