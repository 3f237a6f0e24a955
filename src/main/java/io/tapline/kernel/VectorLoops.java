package io.tapline.kernel;

import static io.tapline.kernel.FixedStepKernel.COSH_SUMS;
import static io.tapline.kernel.FixedStepKernel.DOT_STRIDE;
import static io.tapline.kernel.FixedStepKernel.GROUP;
import static io.tapline.kernel.FixedStepKernel.PRODUCT_SUMS;
import static io.tapline.kernel.FixedStepKernel.SQUARE_SUMS;
import static io.tapline.kernel.Hyperbolic.BITS_OF_BOTH_HALVES;
import static io.tapline.kernel.Hyperbolic.COSH_TERMS;
import static io.tapline.kernel.Hyperbolic.FRACTION_BITS;
import static io.tapline.kernel.Hyperbolic.LOG2_E;
import static io.tapline.kernel.Hyperbolic.ROUNDER;
import static io.tapline.kernel.Hyperbolic.SINH_TERMS;

import jdk.incubator.vector.DoubleVector;
import jdk.incubator.vector.LongVector;
import jdk.incubator.vector.VectorOperators;
import jdk.incubator.vector.VectorSpecies;

/**
 * The loops on the Vector API. Two habits keep vectors in registers and off the heap. No vector is
 * passed to or from a method of ours, which might not be inlined. And no method holds more than
 * about 35 vector operations: past that, JDK 17's C2 puts off inlining and loses track of their
 * classes.
 */
final class VectorLoops implements Loops {
  private static final VectorSpecies<Double> SPECIES =
      DoubleVector.SPECIES_PREFERRED.length() > GROUP
          ? DoubleVector.SPECIES_512
          : DoubleVector.SPECIES_PREFERRED;
  private static final VectorSpecies<Long> LONGS = SPECIES.withLanes(long.class);
  private static final int LANES = SPECIES.length();

  /** Typed as the interface, so that verifying a caller does not load this class. */
  static final Loops INSTANCE = new VectorLoops();

  private VectorLoops() {}

  static int lanes() {
    return LANES;
  }

  @Override
  public void step(double[] z, double keep, double gain, double[] x, int from) {
    int whole = z.length & -LANES;
    for (int i = 0; i < whole; i += LANES) {
      DoubleVector change = DoubleVector.fromArray(SPECIES, x, from + i).mul(gain);
      DoubleVector.fromArray(SPECIES, z, i).mul(keep).add(change).intoArray(z, i);
    }
    ScalarLoops.stepFrom(whole, z, keep, gain, x, from);
  }

  @Override
  public void twoStep(
      double[] z, double keep, double[] d, double carry, double gain, double[] x, int from) {
    int whole = z.length & -LANES;
    for (int i = 0; i < whole; i += LANES) {
      DoubleVector change = DoubleVector.fromArray(SPECIES, x, from + i).mul(gain);
      DoubleVector step = DoubleVector.fromArray(SPECIES, d, i).mul(carry).add(change);
      step.intoArray(d, i);
      DoubleVector.fromArray(SPECIES, z, i).mul(keep).add(step).intoArray(z, i);
    }
    ScalarLoops.twoStepFrom(whole, z, keep, d, carry, gain, x, from);
  }

  @Override
  public void partialDots(double[] w, double[] x, int from, int count, double[] partial) {
    for (int slot = 0; slot < GROUP; slot += LANES) {
      DoubleVector first = DoubleVector.zero(SPECIES);
      DoubleVector second = DoubleVector.zero(SPECIES);
      for (int i = slot; i < count; i += DOT_STRIDE) {
        DoubleVector w1 = DoubleVector.fromArray(SPECIES, w, i);
        DoubleVector w2 = DoubleVector.fromArray(SPECIES, w, i + GROUP);
        first = w1.mul(DoubleVector.fromArray(SPECIES, x, from + i)).add(first);
        second = w2.mul(DoubleVector.fromArray(SPECIES, x, from + i + GROUP)).add(second);
      }
      first.add(second).intoArray(partial, PRODUCT_SUMS + slot);
    }
  }

  @Override
  public void partialDotsAndSquares(double[] w, double[] x, int from, int count, double[] partial) {
    for (int slot = 0; slot < GROUP; slot += LANES) {
      DoubleVector products = DoubleVector.zero(SPECIES);
      DoubleVector squares = DoubleVector.zero(SPECIES);
      for (int i = slot; i < count; i += GROUP) {
        DoubleVector input = DoubleVector.fromArray(SPECIES, x, from + i);
        products = DoubleVector.fromArray(SPECIES, w, i).mul(input).add(products);
        squares = input.mul(input).add(squares);
      }
      products.intoArray(partial, PRODUCT_SUMS + slot);
      squares.intoArray(partial, SQUARE_SUMS + slot);
    }
  }

  /** {@link Hyperbolic#accumulate}, operation for operation. */
  @Override
  public void partialHyperbolics(double[] zs, double[] x, int from, int count, double[] partial) {
    LongVector shift = LongVector.broadcast(LONGS, FRACTION_BITS);
    LongVector bothHalves = LongVector.broadcast(LONGS, BITS_OF_BOTH_HALVES);
    for (int slot = 0; slot < GROUP; slot += LANES) {
      DoubleVector sinhSum = DoubleVector.zero(SPECIES);
      DoubleVector coshSum = DoubleVector.zero(SPECIES);
      DoubleVector squareSum = DoubleVector.zero(SPECIES);
      for (int i = slot; i < count; i += GROUP) {
        DoubleVector z = DoubleVector.fromArray(SPECIES, zs, i);
        DoubleVector exponent = z.mul(LOG2_E);
        DoubleVector rounded = exponent.add(ROUNDER);
        // With vector operands these calls are profiled here. The scalar forms dispatch inside the
        // JDK, where JDK 17's C2 sometimes has no profile and leaves the vectors on the heap.
        LongVector upBits = rounded.reinterpretAsLongs().lanewise(VectorOperators.LSHL, shift);
        DoubleVector up = upBits.reinterpretAsDoubles();
        DoubleVector down = bothHalves.lanewise(VectorOperators.SUB, upBits).reinterpretAsDoubles();
        DoubleVector f = exponent.sub(rounded.sub(ROUNDER));
        DoubleVector f2 = f.mul(f);
        DoubleVector coshF = DoubleVector.broadcast(SPECIES, COSH_TERMS[0]);
        DoubleVector sinhOverF = DoubleVector.broadcast(SPECIES, SINH_TERMS[0]);
        for (int term = 1; term < COSH_TERMS.length; term++) {
          coshF = f2.mul(coshF).add(COSH_TERMS[term]);
          sinhOverF = f2.mul(sinhOverF).add(SINH_TERMS[term]);
        }
        DoubleVector sinhF = f.mul(sinhOverF);
        DoubleVector coshK = up.add(down);
        DoubleVector sinhK = up.sub(down);
        DoubleVector sinh = sinhK.mul(coshF).add(coshK.mul(sinhF));
        sinhSum = sinh.mul(DoubleVector.fromArray(SPECIES, x, from + i)).add(sinhSum);
        coshSum = coshK.mul(coshF).add(sinhK.mul(sinhF)).add(coshSum);
        squareSum = z.mul(z).add(squareSum);
      }
      sinhSum.intoArray(partial, PRODUCT_SUMS + slot);
      coshSum.intoArray(partial, COSH_SUMS + slot);
      squareSum.intoArray(partial, SQUARE_SUMS + slot);
    }
  }
}
