package io.tapline.group;

/** Plain loops, whose order of operations gives the same bits on every processor. */
final class Matrices {
  /** Keeps an inverse finite if rounding has made a matrix of correlations singular. */
  private static final double LEAST_PIVOT = 1e-6;

  private Matrices() {}

  /**
   * Gauss-Jordan elimination in place, of some rows of a matrix of correlations. After all rows it
   * is the inverse. After the first few, their corner is their inverse, the block below it is minus
   * the weights that predict the rest from them, and the far corner is the covariance of the
   * errors.
   */
  static void eliminate(double[][] matrix, int size, int from, int to) {
    for (int k = from; k < to; k++) {
      double[] pivotRow = matrix[k];
      double inverse = 1 / Math.max(pivotRow[k], LEAST_PIVOT);
      pivotRow[k] = 1;
      scale(pivotRow, inverse, size);
      for (int i = 0; i < size; i++) {
        if (i != k) {
          double factor = matrix[i][k];
          matrix[i][k] = 0;
          subtract(matrix[i], factor, pivotRow, size);
        }
      }
    }
  }

  static void scale(double[] row, double factor, int size) {
    for (int i = 0; i < size; i++) {
      row[i] *= factor;
    }
  }

  static void subtract(double[] row, double factor, double[] other, int size) {
    for (int i = 0; i < size; i++) {
      row[i] -= factor * other[i];
    }
  }

  static double dot(float[] matrix, int from, double[] vector, int size) {
    double sum = 0;
    for (int i = 0; i < size; i++) {
      sum += matrix[from + i] * vector[i];
    }
    return sum;
  }

  /** Where a row starts in a lower triangle that is stored row after row. */
  static int triangle(int row) {
    return row * (row + 1) / 2;
  }

  static double[] without(double[] vector, int index) {
    double[] rest = new double[vector.length - 1];
    System.arraycopy(vector, 0, rest, 0, index);
    System.arraycopy(vector, index + 1, rest, index, rest.length - index);
    return rest;
  }

  /** A lower triangle without one row and that column. */
  static double[] triangleWithout(double[] lower, int size, int index) {
    double[] rest = new double[triangle(size - 1)];
    int next = 0;
    for (int row = 0; row < size; row++) {
      for (int column = 0; column <= row; column++) {
        if (row != index && column != index) {
          rest[next++] = lower[triangle(row) + column];
        }
      }
    }
    return rest;
  }
}
