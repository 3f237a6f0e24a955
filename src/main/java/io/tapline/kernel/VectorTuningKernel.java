package io.tapline.kernel;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.reflect.Method;
import java.util.Arrays;
import jdk.incubator.vector.DoubleVector;
import jdk.incubator.vector.VectorMask;
import jdk.incubator.vector.VectorOperators;
import jdk.incubator.vector.VectorShape;
import jdk.incubator.vector.VectorSpecies;

/**
 * The self-tuning filters' loops on the Vector API. They mirror {@link ScalarTuningKernel}, which
 * is easier to read.
 *
 * <p>Each loop is called through a handle that is not a constant, so that C2 compiles it alone. If
 * C2 inlines several into one caller, it can use up its inlining budget part-way through a loop,
 * and then puts the remaining vectors on the heap for good.
 */
final class VectorTuningKernel extends SelfTuningKernel {
  private static final VectorSpecies<Double> SPECIES =
      VectorSpecies.of(double.class, VectorShape.forBitSize(VectorLoops.lanes() * Double.SIZE));
  private static final int LANES = SPECIES.length();

  private final MethodHandle scaleLoop = handle("scaleLoop");
  private final MethodHandle slopeLoop = handle("slopeLoop");
  private final MethodHandle stepLoop = handle("stepLoop");
  private final MethodHandle outerProductLoop = handle("outerProductLoop");

  private VectorTuningKernel() {}

  /** Typed as the parent, so that verifying the caller does not load this class. */
  static SelfTuningKernel newKernel() {
    return new VectorTuningKernel();
  }

  @Override
  void trackScales(double[] features, int from, int movedFrom, double[] rows) {
    try {
      scaleLoop.invokeExact(this, features, from, movedFrom, rows);
    } catch (Throwable e) {
      throw unchecked(e);
    }
  }

  @Override
  public void findSlopes(
      double[] rows, int weightsFrom, double inverseTargetScale, double curvature, double floor) {
    try {
      slopeLoop.invokeExact(this, rows, weightsFrom, inverseTargetScale, curvature, floor);
    } catch (Throwable e) {
      throw unchecked(e);
    }
  }

  @Override
  public void step(
      double[] rows,
      int weightsFrom,
      double[] direction,
      int directionFrom,
      double gain,
      double curvature,
      double targetScale) {
    try {
      stepLoop.invokeExact(
          this, rows, weightsFrom, direction, directionFrom, gain, curvature, targetScale);
    } catch (Throwable e) {
      throw unchecked(e);
    }
  }

  @Override
  public void addOuterProduct(
      double[] matrix, int stride, int count, double keep, double gain, double[] x, int from) {
    try {
      outerProductLoop.invokeExact(this, matrix, stride, count, keep, gain, x, from);
    } catch (Throwable e) {
      throw unchecked(e);
    }
  }

  void scaleLoop(double[] features, int from, int movedFrom, double[] rows) {
    for (int i = 0; i < length; i += LANES) {
      DoubleVector feature = DoubleVector.fromArray(SPECIES, features, from + i);
      DoubleVector square = feature.mul(feature);
      DoubleVector mean = DoubleVector.fromArray(SPECIES, rows, i);
      DoubleVector count = DoubleVector.fromArray(SPECIES, rows, length + i);
      VectorMask<Double> idle =
          DoubleVector.fromArray(SPECIES, features, movedFrom + i)
              .eq(0)
              .or(mean.add(square).lt(TINY));
      DoubleVector gap = square.min(mean.mul(SCALE_CLIP)).blend(square, mean.eq(0)).sub(mean);
      DoubleVector newCount = count.add(1).min(SCALE_MEMORY);
      mean.add(gap.div(newCount)).max(TINY).blend(mean, idle).intoArray(rows, i);
      newCount.blend(count, idle).intoArray(rows, length + i);
    }
    divideByScales(features, from, rows);
  }

  private void divideByScales(double[] features, int from, double[] rows) {
    for (int i = 0; i < length; i += LANES) {
      DoubleVector mean = DoubleVector.fromArray(SPECIES, rows, i);
      DoubleVector scale = mean.lanewise(VectorOperators.SQRT);
      DoubleVector inverse =
          DoubleVector.broadcast(SPECIES, 1.0).div(scale).blend(mean, mean.eq(0));
      DoubleVector feature = DoubleVector.fromArray(SPECIES, features, from + i);
      feature.mul(inverse).min(MAX_UNITS).max(-MAX_UNITS).intoArray(units, i);
      scale.intoArray(scales, i);
      inverse.intoArray(inverses, i);
    }
  }

  void slopeLoop(
      double[] rows, int weightsFrom, double inverseTargetScale, double curvature, double floor) {
    for (int i = 0; i < length; i += LANES) {
      DoubleVector unit = DoubleVector.fromArray(SPECIES, units, i);
      DoubleVector weight =
          DoubleVector.fromArray(SPECIES, rows, weightsFrom + i)
              .mul(DoubleVector.fromArray(SPECIES, scales, i))
              .mul(inverseTargetScale)
              .min(MAX_WEIGHT)
              .max(-MAX_WEIGHT);
      DoubleVector slope =
          weight.mul(weight).mul(curvature).add(floor * floor).lanewise(VectorOperators.SQRT);
      weight.intoArray(unitWeights, i);
      slope.intoArray(slopes, i);
      unit.mul(unit).mul(slope).intoArray(energies, i);
    }
  }

  void stepLoop(
      double[] rows,
      int weightsFrom,
      double[] direction,
      int directionFrom,
      double gain,
      double curvature,
      double targetScale) {
    for (int i = 0; i < length; i += LANES) {
      DoubleVector weight = DoubleVector.fromArray(SPECIES, unitWeights, i);
      DoubleVector slope = DoubleVector.fromArray(SPECIES, slopes, i);
      DoubleVector sinh = DoubleVector.fromArray(SPECIES, direction, directionFrom + i).mul(gain);
      DoubleVector cosh = sinh.mul(sinh).mul(curvature).add(1).lanewise(VectorOperators.SQRT);
      DoubleVector toRaw = DoubleVector.fromArray(SPECIES, inverses, i).mul(targetScale);
      weight.mul(cosh).add(slope.mul(sinh)).mul(toRaw).intoArray(rows, weightsFrom + i);
      slope.mul(cosh).add(weight.mul(sinh)).intoArray(slopes, i);
    }
  }

  void outerProductLoop(
      double[] matrix, int stride, int count, double keep, double gain, double[] x, int from) {
    for (int column = 0; column < count; column += LANES) {
      DoubleVector scaled = DoubleVector.fromArray(SPECIES, x, from + column).mul(gain);
      for (int row = column; row < count; row++) {
        int at = row * stride + column;
        DoubleVector kept = DoubleVector.fromArray(SPECIES, matrix, at).mul(keep);
        kept.add(scaled.mul(x[from + row])).intoArray(matrix, at);
      }
    }
  }

  private static MethodHandle handle(String name) {
    Method[] methods = VectorTuningKernel.class.getDeclaredMethods();
    Method loop =
        Arrays.stream(methods).filter(m -> m.getName().equals(name)).findAny().orElseThrow();
    try {
      return MethodHandles.lookup().unreflect(loop);
    } catch (IllegalAccessException e) {
      throw new LinkageError(name, e);
    }
  }

  private static RuntimeException unchecked(Throwable thrown) {
    if (thrown instanceof Error error) {
      throw error;
    }
    return (RuntimeException) thrown;
  }
}
