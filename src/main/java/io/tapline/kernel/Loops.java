package io.tapline.kernel;

/**
 * The loops of a {@link FixedStepKernel}, which exist as two twins. Those that find partial sums
 * cover the first {@code count} entries, and slot j of a group takes j, j + 8, ... in turn.
 */
sealed interface Loops permits ScalarLoops, VectorLoops {
  /** See {@link FixedStepKernel#step}. */
  void step(double[] z, double keep, double gain, double[] x, int from);

  /** See {@link FixedStepKernel#twoStep}. */
  void twoStep(
      double[] z, double keep, double[] d, double carry, double gain, double[] x, int from);

  /** Sums w x. A slot's entries go alternately to two sums, which are added at the end. */
  void partialDots(double[] w, double[] x, int from, int count, double[] partial);

  /** Sums w x, and x squared. */
  void partialDotsAndSquares(double[] w, double[] x, int from, int count, double[] partial);

  /** Sums x sinh z, cosh z, and z squared. */
  void partialHyperbolics(double[] z, double[] x, int from, int count, double[] partial);
}
