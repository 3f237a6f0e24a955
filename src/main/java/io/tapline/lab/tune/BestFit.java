package io.tapline.lab.tune;

import io.tapline.filter.Shape;
import io.tapline.kernel.FixedStepKernel;
import java.util.Arrays;

/** The fixed weights that fit a series best in hindsight, and how they do on each sample. */
final class BestFit {
  /** The papers' u, newest tap first. */
  final double[] target;

  /** The papers' least MSE, over the samples that trials are measured on. */
  final double leastMse;

  private final double[] losses;

  BestFit(RecordedChannel series, Moments moments) {
    target = WienerSolution.target(moments);
    int k = target.length;
    int size = series.size();
    // Weights fitted to these very samples take k degrees of freedom out of their noise.
    double optimism = (double) series.results() / (series.results() - k);
    losses = predictions(series);
    for (int i = 0; i < size; i++) {
      double residual = series.value(i) - losses[i];
      losses[i] = optimism * residual * residual;
    }
    leastMse =
        Arrays.stream(losses, Trial.settledFrom(series), size)
            .filter(loss -> !Double.isNaN(loss))
            .average()
            .orElse(0);
    Arrays.fill(losses, 0, k, leastMse);
  }

  /** The squared residual of a sample; the least MSE while a delay line is still filling. */
  double loss(int index) {
    return losses[index];
  }

  double sumOfSizes() {
    return Arrays.stream(target).map(Math::abs).sum();
  }

  private double[] predictions(RecordedChannel series) {
    int k = target.length;
    int size = series.size();
    FixedStepKernel kernel = new FixedStepKernel();
    double[] predictions = new double[size];
    if (series.shape.kind() == Shape.Kind.REGRESSORS) {
      Arrays.setAll(predictions, i -> kernel.dot(target, series.sample(i).x(), 0));
      return predictions;
    }
    boolean ownPast = series.shape.kind() == Shape.Kind.OWN_PAST;
    double[] newestFirst = new double[size];
    Arrays.setAll(
        newestFirst, i -> ownPast ? series.value(size - 1 - i) : series.x(size - 1 - i, 0));
    for (int i = k; i < size; i++) {
      predictions[i] = kernel.dot(target, newestFirst, size - i - (ownPast ? 0 : 1));
    }
    return predictions;
  }
}
