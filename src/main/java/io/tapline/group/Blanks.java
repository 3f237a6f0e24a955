package io.tapline.group;

/**
 * Fills the missing entries of a Gaussian vector with their likeliest values, given the rest. The
 * other methods tell of the latest {@link #fill}, whose Cholesky factor lies on the worktable.
 */
final class Blanks {
  /** A smaller share of a diagonal entry is only rounding. */
  private static final double LEAST_SHARE = 1e-14;

  /** The inverse of the vector's covariance, which the owner keeps up to date. */
  final double[][] precision;

  private final int size;

  Blanks(int size) {
    this.size = size;
    precision = new double[size][size];
  }

  /** Replaces each NaN. The vector's mean must be 0. */
  void fill(double[] vector, Worktable table) {
    int count = 0;
    for (int i = 0; i < size; i++) {
      if (Double.isNaN(vector[i])) {
        table.blanks[count++] = i;
        vector[i] = 0;
      }
    }
    table.blankCount = count;
    double[][] factor = table.square(size);
    for (int k = 0; k < count; k++) {
      int blank = table.blanks[k];
      double[] row = precision[blank];
      double pull = 0;
      for (int i = 0; i < size; i++) {
        pull -= row[i] * vector[i];
      }
      table.solution[k] = pull;
      System.arraycopy(row, 0, factor[k], 0, size);
      for (int earlier = 0; earlier < k; earlier++) {
        Matrices.subtract(factor[k], factor[earlier][blank], factor[earlier], size);
      }
      factor[k][blank] = Math.max(factor[k][blank], LEAST_SHARE * row[blank]);
      Matrices.scale(factor[k], 1 / Math.sqrt(factor[k][blank]), size);
    }
    solveForward(table);
    addSolvedBackward(vector, table);
  }

  /** The share of an entry's precision that is left without the missing ones. */
  double shareLeft(int entry, Worktable table) {
    double[][] factor = table.square(size);
    double lost = 0;
    for (int k = 0; k < table.blankCount; k++) {
      lost += factor[k][entry] * factor[k][entry];
    }
    return Math.max(1 - lost / precision[entry][entry], LEAST_SHARE);
  }

  /** The variance that the filled values leave in a weighted sum of the vector. */
  double doubt(double[] weights, Worktable table) {
    for (int k = 0; k < table.blankCount; k++) {
      table.solution[k] = weights[table.blanks[k]];
    }
    solveForward(table);
    double variance = 0;
    for (int k = 0; k < table.blankCount; k++) {
      variance += table.solution[k] * table.solution[k];
    }
    return variance;
  }

  /**
   * Scatters the filled values as real ones would be, since a model that learned from its own best
   * guesses would grow too sure of itself.
   *
   * @return the seed for next time
   */
  long scatter(double[] vector, long seed, Worktable table) {
    long next = seed;
    for (int k = 0; k < table.blankCount; k++) {
      next = next * 6364136223846793005L + 1442695040888963407L; // Knuth's MMIX generator
      table.solution[k] = next < 0 ? -1 : 1;
    }
    addSolvedBackward(vector, table);
    return next;
  }

  long footprint() {
    return 40 + size * (20 + (long) Double.BYTES * size);
  }

  private void solveForward(Worktable table) {
    double[][] factor = table.square(size);
    for (int k = 0; k < table.blankCount; k++) {
      int blank = table.blanks[k];
      for (int earlier = 0; earlier < k; earlier++) {
        table.solution[k] -= factor[earlier][blank] * table.solution[earlier];
      }
      table.solution[k] /= factor[k][blank];
    }
  }

  private void addSolvedBackward(double[] vector, Worktable table) {
    double[][] factor = table.square(size);
    for (int k = table.blankCount - 1; k >= 0; k--) {
      for (int later = k + 1; later < table.blankCount; later++) {
        table.solution[k] -= factor[k][table.blanks[later]] * table.solution[later];
      }
      table.solution[k] /= factor[k][table.blanks[k]];
      vector[table.blanks[k]] += table.solution[k];
    }
  }
}
