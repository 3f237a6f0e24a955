package io.tapline.kernel;

/** The self-tuning filters' loops in plain Java. */
final class ScalarTuningKernel extends SelfTuningKernel {
  @Override
  void trackScales(double[] features, int from, int movedFrom, double[] rows) {
    for (int i = 0; i < length; i++) {
      double feature = features[from + i];
      if (features[movedFrom + i] != 0) {
        RobustScale.track(rows, i, length + i, feature * feature);
      }
      scales[i] = Math.sqrt(rows[i]);
      inverses[i] = rows[i] == 0 ? 0 : 1 / scales[i];
      units[i] = RobustScale.clip(feature * inverses[i], MAX_UNITS);
    }
  }

  @Override
  public void findSlopes(
      double[] rows, int weightsFrom, double inverseTargetScale, double curvature, double floor) {
    for (int i = 0; i < length; i++) {
      double weight =
          RobustScale.clip(rows[weightsFrom + i] * scales[i] * inverseTargetScale, MAX_WEIGHT);
      unitWeights[i] = weight;
      slopes[i] = Math.sqrt(weight * weight * curvature + floor * floor);
      energies[i] = units[i] * units[i] * slopes[i];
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
