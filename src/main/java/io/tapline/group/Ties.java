package io.tapline.group;

import static io.tapline.group.Matrices.dot;
import static java.util.Objects.requireNonNull;

import org.jspecify.annotations.Nullable;

/**
 * What a covariance of levels and changes says of each member, solved into weights. It follows from
 * that covariance and the units alone, so it is not saved.
 */
final class Ties {
  /** No change is taken as more predictable than this share of its variance. */
  private static final double LEAST_ERROR = 1e-4;

  /** Each error is taken as this much larger, so that exact duplicates have an inverse too. */
  private static final double ERROR_RIDGE = 1.1;

  // A member's row starts with these: one over the deviation of each of its three residuals.
  private static final int PER_ALL = 0;
  private static final int PER_PAST = 1;
  private static final int PER_OTHERS = 2;
  private static final int HEAD = 3;

  private final int size;
  private final int stride;

  /**
   * For each member: the head, the weights that predict its change from the last levels, its row of
   * the errors' precision, and its row of the levels'. Floats halve what a frame must read.
   */
  private final float[] rows;

  private double unison;

  // Made only once a member is missing.
  private @Nullable Blanks pairBlanks;
  private @Nullable Blanks levelBlanks;

  Ties(int size) {
    this.size = size;
    stride = HEAD + 3 * size;
    rows = new float[size * stride];
  }

  /** Takes the moments and units of the last levels, followed by those of the changes. */
  void solve(RunningMoments moments, double[] units, Worktable table) {
    double[][] matrix = table.square(2 * size);
    for (int i = 0; i < 2 * size; i++) {
      for (int j = 0; j < i; j++) {
        matrix[i][j] = moments.covariance(i, j) / (units[i] * units[j]);
        matrix[j][i] = matrix[i][j];
      }
      matrix[i][i] = 1; // The units are a little too large, so this is a ridge.
    }
    Matrices.eliminate(matrix, 2 * size, 0, size);
    double squares = 0;
    for (int i = 0; i < size; i++) {
      double error = Math.max(matrix[size + i][size + i], LEAST_ERROR);
      matrix[size + i][size + i] = ERROR_RIDGE * error;
      rows[i * stride + PER_PAST] = (float) (1 / Math.sqrt(error));
      rows[i * stride + PER_OTHERS] = (float) (1 / Math.sqrt(matrix[i][i]));
      for (int j = 0; j < size; j++) {
        rows[i * stride + HEAD + j] = (float) -matrix[size + i][j];
        rows[i * stride + HEAD + 2 * size + j] = (float) matrix[i][j];
      }
      for (int j = 0; j < i; j++) {
        double correlation = givenPast(j, givenPast(i, matrix[size + i][size + j]));
        squares += 2 * correlation * correlation;
      }
      if (levelBlanks != null) {
        System.arraycopy(matrix[i], 0, levelBlanks.precision[i], 0, size);
      }
    }
    unison = Math.sqrt(size + squares);
    Matrices.eliminate(matrix, 2 * size, size, 2 * size);
    for (int i = 0; i < size; i++) {
      rows[i * stride + PER_ALL] = (float) (1 / Math.sqrt(matrix[size + i][size + i]));
      for (int j = 0; j < size; j++) {
        rows[i * stride + HEAD + size + j] = (float) matrix[size + i][size + j];
      }
    }
    if (pairBlanks != null) {
      restateForPair(matrix, units, pairBlanks.precision);
    }
  }

  /** Readies {@link #pairBlanks()} and {@link #levelBlanks()}. */
  void expectBlanks(RunningMoments moments, double[] units, Worktable table) {
    if (pairBlanks == null) {
      pairBlanks = new Blanks(2 * size);
      levelBlanks = new Blanks(size);
      solve(moments, units, table);
    }
  }

  /** For the last levels followed by the present ones. */
  Blanks pairBlanks() {
    return requireNonNull(pairBlanks);
  }

  Blanks levelBlanks() {
    return requireNonNull(levelBlanks);
  }

  /** At most so many members' errors move as one: a bound on the largest eigenvalue. */
  double unison() {
    return unison;
  }

  double expectedChange(int place, double[] lastLevels) {
    return dot(rows, place * stride + HEAD, lastLevels, size);
  }

  /** The part of a member's error that the others' errors do not explain, over its variance. */
  double whitenedError(int place, double[] errors) {
    return dot(rows, place * stride + HEAD + size, errors, size);
  }

  /** The same for its level. */
  double whitenedLevel(int place, double[] levels) {
    return dot(rows, place * stride + HEAD + 2 * size, levels, size);
  }

  double givenAll(int place, double whitenedError) {
    return whitenedError * rows[place * stride + PER_ALL];
  }

  double givenPast(int place, double error) {
    return error * rows[place * stride + PER_PAST];
  }

  double givenOthers(int place, double whitenedLevel) {
    return whitenedLevel * rows[place * stride + PER_OTHERS];
  }

  long footprint() {
    long blanks = pairBlanks == null ? 0 : pairBlanks.footprint() + levelBlanks().footprint();
    return 50 + (long) Float.BYTES * rows.length + blanks;
  }

  /** What goes missing is a level, and one level is part of both a last level and a change. */
  private void restateForPair(double[][] precision, double[] units, double[][] pair) {
    for (int i = 0; i < size; i++) {
      double rowRatio = units[i] / units[size + i];
      for (int j = 0; j < size; j++) {
        double ratio = units[j] / units[size + j];
        double changes = rowRatio * precision[size + i][size + j] * ratio;
        double across = precision[i][size + j] * ratio - changes;
        pair[size + i][size + j] = changes;
        pair[i][size + j] = across;
        pair[size + j][i] = across;
        pair[i][j] = precision[i][j] - rowRatio * precision[size + i][j] - across;
      }
    }
  }
}
