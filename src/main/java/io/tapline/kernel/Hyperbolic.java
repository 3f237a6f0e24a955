package io.tapline.kernel;

/**
 * Sinh and cosh together, to about 1e-14, with no branch, table or division.
 *
 * <p>With z = k ln 2 + r and |r| at most ln 2 / 2, short Taylor series give sinh r and cosh r, the
 * powers 2^k and 2^-k are built from bits, and the addition theorems join them. For small z, k is 0
 * and the series is the result, so nothing cancels.
 */
final class Hyperbolic {
  static final double LN_2 = 0.6931471805599453;
  static final double LOG2_E = 1 / LN_2;

  /** Adding this rounds to a whole k, and leaves the exponent field of 2^k / 2 in the low bits. */
  static final double ROUNDER = 0x1.8p52 + (Double.MAX_EXPONENT - 1);

  static final int FRACTION_BITS = 52;

  /** The bits of 2^k / 2 and of 2^-k / 2 add up to this. */
  static final long BITS_OF_BOTH_HALVES = (2L * (Double.MAX_EXPONENT - 1)) << FRACTION_BITS;

  // Tn is 1 / n!, the coefficient of r^n.
  static final double T2 = 1.0 / 2;
  static final double T3 = T2 / 3;
  static final double T4 = T3 / 4;
  static final double T5 = T4 / 5;
  static final double T6 = T5 / 6;
  static final double T7 = T6 / 7;
  static final double T8 = T7 / 8;
  static final double T9 = T8 / 9;
  static final double T10 = T9 / 10;
  static final double T11 = T10 / 11;

  private Hyperbolic() {}

  /** Adds x sinh z, cosh z and z squared to one slot of a {@link Kernel}'s partial sums. */
  static void accumulate(double z, double x, double[] partial, int slot) {
    double rounded = z * LOG2_E + ROUNDER;
    double r = z - (rounded - ROUNDER) * LN_2;
    double r2 = r * r;
    double coshR = ((((r2 * T10 + T8) * r2 + T6) * r2 + T4) * r2 + T2) * r2 + 1;
    double sinhR = (((((r2 * T11 + T9) * r2 + T7) * r2 + T5) * r2 + T3) * r2 + 1) * r;
    long upBits = Double.doubleToRawLongBits(rounded) << FRACTION_BITS;
    double up = Double.longBitsToDouble(upBits);
    double down = Double.longBitsToDouble(BITS_OF_BOTH_HALVES - upBits);
    double coshK = up + down;
    double sinhK = up - down;
    partial[Kernel.SINH_SUMS + slot] += (sinhK * coshR + coshK * sinhR) * x;
    partial[Kernel.COSH_SUMS + slot] += coshK * coshR + sinhK * sinhR;
    partial[Kernel.SQUARE_SUMS + slot] += z * z;
  }
}
