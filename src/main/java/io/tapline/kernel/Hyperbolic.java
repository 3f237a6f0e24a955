package io.tapline.kernel;

/**
 * Sinh and cosh together, to about 1e-14, with no branch, table or division.
 *
 * <p>With z = (k + f) ln 2, k whole and |f| at most 1/2, short polynomials give sinh and cosh of f
 * ln 2, the powers 2^k and 2^-k are built from bits, and the addition theorems join them. For small
 * z, k is 0 and the polynomial is the result, so nothing cancels.
 */
final class Hyperbolic {
  static final double LOG2_E = 1.4426950408889634;

  /** Adding this rounds to a whole k, and leaves the exponent field of 2^k / 2 in the low bits. */
  static final double ROUNDER = 0x1.8p52 + (Double.MAX_EXPONENT - 1);

  static final int FRACTION_BITS = 52;

  /** The bits of 2^k / 2 and of 2^-k / 2 add up to this. */
  static final long BITS_OF_BOTH_HALVES = (2L * (Double.MAX_EXPONENT - 1)) << FRACTION_BITS;

  // Polynomials in f^2, highest power first, that meet cosh(f ln 2) and sinh(f ln 2) / f at the
  // five Chebyshev points of [0, 1/4].
  static final double[] COSH_TERMS = {
    1.325964524488711e-06,
    0.0001540343375125101,
    0.009618129193934313,
    0.2402265069564034,
    1.0000000000000135
  };
  static final double[] SINH_TERMS = {
    1.0205905413765595e-07,
    1.5252672924850737e-05,
    0.0013333558200794592,
    0.05550410866465167,
    0.6931471805599462
  };

  private Hyperbolic() {}

  /**
   * Adds x sinh z, cosh z and z squared to one slot of a {@link FixedStepKernel}'s partial sums.
   */
  static void accumulate(double z, double x, double[] partial, int slot) {
    double exponent = z * LOG2_E;
    double rounded = exponent + ROUNDER;
    double f = exponent - (rounded - ROUNDER);
    double f2 = f * f;
    double coshF = COSH_TERMS[0];
    double sinhOverF = SINH_TERMS[0];
    for (int term = 1; term < COSH_TERMS.length; term++) {
      coshF = f2 * coshF + COSH_TERMS[term];
      sinhOverF = f2 * sinhOverF + SINH_TERMS[term];
    }
    double sinhF = f * sinhOverF;
    long upBits = Double.doubleToRawLongBits(rounded) << FRACTION_BITS;
    double up = Double.longBitsToDouble(upBits);
    double down = Double.longBitsToDouble(BITS_OF_BOTH_HALVES - upBits);
    double coshK = up + down;
    double sinhK = up - down;
    partial[FixedStepKernel.PRODUCT_SUMS + slot] += (sinhK * coshF + coshK * sinhF) * x;
    partial[FixedStepKernel.COSH_SUMS + slot] += coshK * coshF + sinhK * sinhF;
    partial[FixedStepKernel.SQUARE_SUMS + slot] += z * z;
  }
}
