package io.tapline.kernel;

import static io.tapline.kernel.Hyperbolic.BITS_OF_BOTH_HALVES;
import static io.tapline.kernel.Hyperbolic.FRACTION_BITS;
import static io.tapline.kernel.Hyperbolic.LN_2;
import static io.tapline.kernel.Hyperbolic.LOG2_E;
import static io.tapline.kernel.Hyperbolic.ROUNDER;
import static io.tapline.kernel.Hyperbolic.T10;
import static io.tapline.kernel.Hyperbolic.T11;
import static io.tapline.kernel.Hyperbolic.T2;
import static io.tapline.kernel.Hyperbolic.T3;
import static io.tapline.kernel.Hyperbolic.T4;
import static io.tapline.kernel.Hyperbolic.T5;
import static io.tapline.kernel.Hyperbolic.T6;
import static io.tapline.kernel.Hyperbolic.T7;
import static io.tapline.kernel.Hyperbolic.T8;
import static io.tapline.kernel.Hyperbolic.T9;

import jdk.incubator.vector.DoubleVector;
import jdk.incubator.vector.LongVector;
import jdk.incubator.vector.VectorOperators;
import jdk.incubator.vector.VectorSpecies;

/**
 * The kernel on the Vector API. No vector is passed to or from a method of ours: one that the JIT
 * did not inline would put the vector on the heap.
 */
final class VectorKernel extends Kernel {
  private static final VectorSpecies<Double> SPECIES =
      DoubleVector.SPECIES_PREFERRED.length() > GROUP
          ? DoubleVector.SPECIES_512
          : DoubleVector.SPECIES_PREFERRED;
  private static final int LANES = SPECIES.length();

  private VectorKernel() {}

  /** Typed as {@link Kernel}, so that verifying the caller does not load this class. */
  static Kernel newKernel() {
    return new VectorKernel();
  }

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
    ScalarKernel.stepFrom(whole, z, keep, gain, x, from);
  }

  @Override
  void partialDots(double[] a, int aFrom, double[] b, int bFrom, int count) {
    for (int slot = 0; slot < DOT_STRIDE; slot += 2 * LANES) {
      DoubleVector first = DoubleVector.zero(SPECIES);
      DoubleVector second = first;
      for (int i = slot; i < count; i += DOT_STRIDE) {
        DoubleVector a1 = DoubleVector.fromArray(SPECIES, a, aFrom + i);
        DoubleVector a2 = DoubleVector.fromArray(SPECIES, a, aFrom + i + LANES);
        first = first.add(a1.mul(DoubleVector.fromArray(SPECIES, b, bFrom + i)));
        second = second.add(a2.mul(DoubleVector.fromArray(SPECIES, b, bFrom + i + LANES)));
      }
      first.intoArray(partial, slot);
      second.intoArray(partial, slot + LANES);
    }
  }

  /** {@link Hyperbolic#accumulate}, operation for operation. */
  @Override
  void partialHyperbolics(double[] zs, double[] x, int from, int count) {
    for (int slot = 0; slot < GROUP; slot += LANES) {
      DoubleVector sinhSum = DoubleVector.zero(SPECIES);
      DoubleVector coshSum = sinhSum;
      DoubleVector squareSum = sinhSum;
      for (int i = slot; i < count; i += GROUP) {
        DoubleVector z = DoubleVector.fromArray(SPECIES, zs, i);
        DoubleVector rounded = z.mul(LOG2_E).add(ROUNDER);
        DoubleVector r = z.sub(rounded.sub(ROUNDER).mul(LN_2));
        DoubleVector r2 = r.mul(r);
        DoubleVector coshR = r2.mul(T10).add(T8).mul(r2).add(T6).mul(r2).add(T4);
        coshR = coshR.mul(r2).add(T2).mul(r2).add(1.0);
        DoubleVector sinhR = r2.mul(T11).add(T9).mul(r2).add(T7).mul(r2).add(T5);
        sinhR = sinhR.mul(r2).add(T3).mul(r2).add(1.0).mul(r);
        LongVector upBits =
            rounded.reinterpretAsLongs().lanewise(VectorOperators.LSHL, FRACTION_BITS);
        DoubleVector up = upBits.reinterpretAsDoubles();
        DoubleVector down =
            upBits.broadcast(BITS_OF_BOTH_HALVES).sub(upBits).reinterpretAsDoubles();
        DoubleVector coshK = up.add(down);
        DoubleVector sinhK = up.sub(down);
        DoubleVector sinh = sinhK.mul(coshR).add(coshK.mul(sinhR));
        sinhSum = sinhSum.add(sinh.mul(DoubleVector.fromArray(SPECIES, x, from + i)));
        coshSum = coshSum.add(coshK.mul(coshR).add(sinhK.mul(sinhR)));
        squareSum = squareSum.add(z.mul(z));
      }
      sinhSum.intoArray(partial, SINH_SUMS + slot);
      coshSum.intoArray(partial, COSH_SUMS + slot);
      squareSum.intoArray(partial, SQUARE_SUMS + slot);
    }
  }
}
