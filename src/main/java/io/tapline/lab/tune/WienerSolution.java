package io.tapline.lab.tune;

import java.util.Arrays;
import org.ejml.data.DMatrixRMaj;
import org.ejml.dense.row.CommonOps_DDRM;
import org.ejml.dense.row.factory.LinearSolverFactory_DDRM;
import org.ejml.interfaces.linsol.LinearSolverDense;

/**
 * Solves R u = P for the target weights, with no intercept, as the fixed-step rules have none.
 *
 * <p>R is the covariance C plus m m', m being the inputs' means. Under a large offset R cannot be
 * factored, so C is, scaled to a unit diagonal, and the Sherman-Morrison formula adds the means.
 */
final class WienerSolution {
  /** Where inputs repeat one another this picks small weights, and costs about -100 dB of fit. */
  private static final double RIDGE = 1e-10;

  /** A constant input counts as varying by this share of itself, so it can be the intercept. */
  private static final double CONSTANT_SPREAD = 1e-12;

  private WienerSolution() {}

  static double[] target(Moments moments) {
    int k = moments.inputs;
    double[] scale = new double[k];
    Arrays.setAll(scale, i -> scale(moments.covariance[i][i], moments.mean[i]));
    DMatrixRMaj cross = new DMatrixRMaj(k, 1);
    DMatrixRMaj means = new DMatrixRMaj(k, 1);
    Arrays.setAll(cross.data, i -> moments.covariance[i][k] / scale[i]);
    Arrays.setAll(means.data, i -> moments.mean[i] / scale[i]);

    LinearSolverDense<DMatrixRMaj> solver = factor(moments.covariance, scale);
    DMatrixRMaj centred = new DMatrixRMaj(k, 1);
    DMatrixRMaj towardsMean = new DMatrixRMaj(k, 1);
    solver.solve(cross.copy(), centred);
    solver.solve(means.copy(), towardsMean);
    double missingOffset = moments.mean[k] - CommonOps_DDRM.dot(means, centred);
    double share = missingOffset / (1 + CommonOps_DDRM.dot(means, towardsMean));

    double[] target = new double[k];
    Arrays.setAll(target, i -> (centred.get(i) + share * towardsMean.get(i)) / scale[i]);
    return target;
  }

  private static double scale(double variance, double mean) {
    double scale = Math.max(Math.sqrt(Math.max(variance, 0)), CONSTANT_SPREAD * Math.abs(mean));
    return scale > 0 ? scale : 1;
  }

  /** Rounding beside a huge spike can leave C indefinite, which a larger ridge then covers. */
  private static LinearSolverDense<DMatrixRMaj> factor(double[][] covariance, double[] scale) {
    int k = scale.length;
    LinearSolverDense<DMatrixRMaj> solver = LinearSolverFactory_DDRM.chol(k);
    DMatrixRMaj scaled = new DMatrixRMaj(k, k);
    double ridge = RIDGE;
    do {
      for (int i = 0; i < k; i++) {
        for (int j = 0; j < k; j++) {
          double coefficient = Math.max(-1, Math.min(1, covariance[i][j] / scale[i] / scale[j]));
          scaled.unsafe_set(i, j, i == j ? 1 + ridge : coefficient);
        }
      }
      ridge *= 100;
    } while (!solver.setA(scaled));
    return solver;
  }
}
