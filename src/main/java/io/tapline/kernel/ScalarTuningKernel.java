package io.tapline.kernel;

/** The self-tuning filters' loops in plain Java. */
final class ScalarTuningKernel extends TuningKernel {
  @Override
  void partialDots(double[] a, int aFrom, double[] b, int bFrom, int count) {
    for (int slot = 0; slot < GROUP; slot++) {
      double sum = 0;
      for (int i = slot; i < count; i += GROUP) {
        sum += a[aFrom + i] * b[bFrom + i];
      }
      partial[TOTAL + slot] = sum;
    }
  }

  @Override
  void trackScales(double[] features, int from, int movedFrom, double[] rows) {
    for (int i = 0; i < length; i++) {
      double feature = features[from + i];
      if (features[movedFrom + i] != 0) {
        Scale.track(rows, i, length + i, feature * feature);
      }
      scales[i] = Math.sqrt(rows[i]);
      inverses[i] = rows[i] == 0 ? 0 : 1 / scales[i];
      units[i] = Scale.clip(feature * inverses[i], MAX_UNITS);
    }
  }

  @Override
  public void findSlopes(
      double[] rows, int weightsFrom, double inverseTargetScale, double curvature, double floor) {
    for (int slot = 0; slot < GROUP; slot++) {
      double energy = 0;
      double slopeSum = 0;
      for (int i = slot; i < length; i += GROUP) {
        double weight =
            Scale.clip(rows[weightsFrom + i] * scales[i] * inverseTargetScale, MAX_WEIGHT);
        double slope = Math.sqrt(weight * weight * curvature + floor * floor);
        unitWeights[i] = weight;
        slopes[i] = slope;
        energy += units[i] * units[i] * slope;
        slopeSum += slope;
      }
      partial[ENERGY + slot] = energy;
      partial[SLOPES + slot] = slopeSum;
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
    for (int i = 0; i < length; i++) {
      double sinh = direction[directionFrom + i] * gain;
      double cosh = Math.sqrt(sinh * sinh * curvature + 1);
      rows[weightsFrom + i] =
          (unitWeights[i] * cosh + slopes[i] * sinh) * (inverses[i] * targetScale);
      slopes[i] = slopes[i] * cosh + unitWeights[i] * sinh;
    }
  }

  @Override
  public void addOuterProduct(
      double[] matrix, int stride, int count, double keep, double gain, double[] x, int from) {
    for (int row = 0; row < count; row++) {
      for (int column = 0; column <= row; column++) {
        int at = row * stride + column;
        matrix[at] = matrix[at] * keep + x[from + column] * gain * x[from + row];
      }
    }
  }
}
