package io.tapline.kernel;

/**
 * The inner loops of the fixed-step rules. An instance holds scratch space, so each filter has its
 * own.
 *
 * <p>Every result is the same to the bit in both twins of the {@link Loops}, at any vector width
 * and in any JIT tier. This class fixes the order of every sum: a twin fills a set number of
 * interleaved partial sums, and they are added up here. The twins use only operations that IEEE 754
 * defines exactly, which rules out {@code reduceLanes} and the JDK's {@code exp}, and no fused
 * multiply-add, which the scalar twin cannot count on.
 */
public final class FixedStepKernel {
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

  /** What the scalar twin loses on a sinh, in units of what it loses on a product. */
  private static final int SINH_WORK = 16;

  static final Handover HANDOVER = new Handover(2_000_000_000, FixedStepKernel::exercise);

  private final double[] partial = new double[3 * GROUP];
  private double energy;
  private double coshSum;

  /** The sum of {@code w[i] * x[from + i]}. */
  public double dot(double[] w, double[] x, int from) {
    int whole = w.length & -DOT_STRIDE;
    double sum = 0;
    for (int i = whole; i < w.length; i++) {
      sum += w[i] * x[from + i];
    }
    if (whole == 0) {
      return sum;
    }
    loops(whole).partialDots(w, x, from, whole, partial);
    return sum + sumOfGroup(PRODUCT_SUMS);
  }

  /** As {@link #dot}, but for rounding, and finds {@link #energy()} in the same pass. */
  public double dotWithEnergy(double[] w, double[] x, int from) {
    int whole = w.length & -GROUP;
    double sum = 0;
    double squares = 0;
    for (int i = whole; i < w.length; i++) {
      sum += w[i] * x[from + i];
      squares += x[from + i] * x[from + i];
    }
    if (whole > 0) {
      loops(whole).partialDotsAndSquares(w, x, from, whole, partial);
      sum += sumOfGroup(PRODUCT_SUMS);
      squares += sumOfGroup(SQUARE_SUMS);
    }
    energy = squares;
    return sum;
  }

  /** The sum of the squares of the x in the latest {@link #dotWithEnergy}. */
  public double energy() {
    return energy;
  }

  /** Sets each {@code z[i]} to {@code keep * z[i] + gain * x[from + i]}. */
  public void step(double[] z, double keep, double gain, double[] x, int from) {
    loops(z.length).step(z, keep, gain, x, from);
  }

  /**
   * Steps d by {@code carry} and {@code gain}, then sets z to {@code keep * z + d}, in one pass.
   */
  public void twoStep(
      double[] z, double keep, double[] d, double carry, double gain, double[] x, int from) {
    loops(z.length).twoStep(z, keep, d, carry, gain, x, from);
  }

  /**
   * The sum of {@code sinh(z[i]) * x[from + i]}, or NaN if an entry of z is beyond {@link
   * #MAX_EXPONENT} in size. Also finds {@link #coshSum()}.
   */
  public double dotSinh(double[] z, double[] x, int from) {
    int whole = z.length & -GROUP;
    loops(SINH_WORK * whole).partialHyperbolics(z, x, from, whole, partial);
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
  public double coshSum() {
    return coshSum;
  }

  /** The largest absolute value among {@code count} entries; NaN if one is NaN. */
  public static double largestSize(double[] values, int from, int count) {
    // Sizes are in the same order as their bits, which are much quicker to compare.
    long largest = 0;
    for (int i = 0; i < count; i++) {
      largest = Math.max(largest, Double.doubleToRawLongBits(values[from + i]) & Long.MAX_VALUE);
    }
    return Double.longBitsToDouble(largest);
  }

  private static Loops loops(int work) {
    return HANDOVER.isOverFor(work) ? VectorLoops.INSTANCE : ScalarLoops.INSTANCE;
  }

  /** A short row and a long one, since the JIT leaves out the paths that it has not seen taken. */
  private static Runnable exercise() {
    double[][] rows = {new double[GROUP - 1], new double[8 * DOT_STRIDE]};
    double[] sums = new double[3 * GROUP];
    return () -> {
      for (double[] row : rows) {
        int whole = row.length & -DOT_STRIDE;
        VectorLoops.INSTANCE.step(row, 1, 1, row, 0);
        VectorLoops.INSTANCE.twoStep(row, 1, row, 1, 1, row, 0);
        VectorLoops.INSTANCE.partialDots(row, row, 0, whole, sums);
        VectorLoops.INSTANCE.partialDotsAndSquares(row, row, 0, whole, sums);
        VectorLoops.INSTANCE.partialHyperbolics(row, row, 0, whole, sums);
      }
    };
  }

  private double sumOfGroup(int at) {
    double[] p = partial;
    return ((p[at] + p[at + 1]) + (p[at + 2] + p[at + 3]))
        + ((p[at + 4] + p[at + 5]) + (p[at + 6] + p[at + 7]));
  }
}
