package io.tapline.lab.tune;

import io.tapline.filter.Shape;
import io.tapline.kernel.FixedStepKernel;
import java.util.Arrays;
import java.util.function.IntToDoubleFunction;
import java.util.stream.IntStream;

/**
 * The means and covariances of a filter's inputs and, in the last place, of the value. Products are
 * taken about the means, since a large offset would otherwise drown them in rounding.
 */
final class Moments {
  /** Rows of regressors taken at a time, so that their columns stay in cache. */
  private static final int CHUNK = 256;

  final int inputs;
  final double[] mean;
  final double[][] covariance;

  private final FixedStepKernel kernel = new FixedStepKernel();

  Moments(RecordedChannel series, int taps) {
    inputs = series.shape.inputs(taps);
    mean = new double[inputs + 1];
    covariance = new double[inputs + 1][inputs + 1];
    if (series.shape.kind() == Shape.Kind.REGRESSORS) {
      measureRegressors(series);
    } else {
      measureDelayLine(series);
    }
    for (int i = 0; i <= inputs; i++) {
      for (int j = 0; j < i; j++) {
        covariance[i][j] = covariance[j][i];
      }
    }
  }

  /** R, the mean of x x'. */
  double[][] correlation() {
    double[][] correlation = new double[inputs][inputs];
    for (int i = 0; i < inputs; i++) {
      for (int j = 0; j < inputs; j++) {
        correlation[i][j] = covariance[i][j] + mean[i] * mean[j];
      }
    }
    return correlation;
  }

  /** Tr(R). */
  double inputPower() {
    return inputVariance() + Arrays.stream(mean, 0, inputs).map(m -> m * m).sum();
  }

  /** The part of {@link #inputPower} that is not offset. */
  double inputVariance() {
    return IntStream.range(0, inputs).mapToDouble(i -> covariance[i][i]).sum();
  }

  double valueVariance() {
    return covariance[inputs][inputs];
  }

  private void measureRegressors(RecordedChannel series) {
    int rows = series.size();
    IntToDoubleFunction[] columns = new IntToDoubleFunction[inputs + 1];
    Arrays.setAll(columns, i -> i == inputs ? series::value : row -> series.x(row, i));
    Arrays.setAll(mean, i -> meanOf(columns[i], rows));

    for (int first = 0; first < rows; first += CHUNK) {
      int count = Math.min(CHUNK, rows - first);
      double[][] chunk = new double[inputs + 1][count];
      for (int i = 0; i <= inputs; i++) {
        for (int row = 0; row < count; row++) {
          chunk[i][row] = columns[i].applyAsDouble(first + row) - mean[i];
        }
        for (int j = 0; j <= i; j++) {
          covariance[j][i] += kernel.dot(chunk[j], chunk[i], 0) / rows;
        }
      }
    }
  }

  /**
   * Over the samples that have a full delay line. Two taps' sum of products differs from that of
   * the two before them only at its ends, which makes the cost linear in taps.
   */
  private void measureDelayLine(RecordedChannel series) {
    boolean ownPast = series.shape.kind() == Shape.Kind.OWN_PAST;
    IntToDoubleFunction newestTap =
        ownPast ? row -> series.value(row + inputs - 1) : row -> series.x(row + inputs, 0);
    int rows = series.size() - inputs;
    // Tap i of a row is line[inputs + row - i]. Each tap's mean is the centre plus a shift.
    double[] line = new double[inputs + rows];
    double[] values = new double[rows];
    double centre = meanOf(newestTap, rows);
    // A skipped sample stands in with the first value, until its row is taken out again below.
    IntToDoubleFunction value =
        row ->
            Double.isNaN(series.value(inputs + row)) ? series.value(0) : series.value(inputs + row);
    mean[inputs] = meanOf(value, rows);
    Arrays.setAll(line, i -> i == 0 ? 0 : newestTap.applyAsDouble(i - inputs) - centre);
    Arrays.setAll(values, row -> value.applyAsDouble(row) - mean[inputs]);

    double[] shift = new double[inputs];
    for (int j = 0; j < inputs; j++) {
      shift[j] = j == 0 ? 0 : shift[j - 1] + (line[inputs - j] - line[inputs + rows - j]) / rows;
      mean[j] = centre + shift[j];
      covariance[j][inputs] = kernel.dot(values, line, inputs - j) / rows;
    }
    double[] newest = Arrays.copyOfRange(line, inputs, line.length);
    for (int lag = 0; lag < inputs; lag++) {
      double sum = kernel.dot(newest, line, inputs - lag);
      for (int i = 0, j = lag; j < inputs; i++, j++) {
        if (i > 0) {
          sum += line[inputs - i] * line[inputs - j];
          sum -= line[inputs + rows - i] * line[inputs + rows - j];
        }
        covariance[i][j] = sum / rows - shift[i] * shift[j];
      }
    }
    covariance[inputs][inputs] = kernel.dot(values, values, 0) / rows;
    for (int row = 0, left = rows; row < rows && left > 1; row++) {
      if (Double.isNaN(series.value(inputs + row))) {
        int at = inputs + row;
        takeOut(i -> i == inputs ? series.value(0) : line[at - i] + centre, left--);
      }
    }
  }

  /** Removes one row from the means and covariances of so many. */
  private void takeOut(IntToDoubleFunction row, int rows) {
    double[] gap = new double[inputs + 1];
    Arrays.setAll(gap, i -> row.applyAsDouble(i) - mean[i]);
    for (int i = 0; i <= inputs; i++) {
      mean[i] -= gap[i] / (rows - 1);
      for (int j = i; j <= inputs; j++) {
        covariance[i][j] = (covariance[i][j] - gap[i] * gap[j] / (rows - 1)) * rows / (rows - 1);
      }
    }
  }

  /** Summed about the first entry, so that a constant column's mean is that constant exactly. */
  private static double meanOf(IntToDoubleFunction column, int rows) {
    double first = column.applyAsDouble(0);
    double sum = 0;
    for (int row = 0; row < rows; row++) {
      sum += column.applyAsDouble(row) - first;
    }
    return first + sum / rows;
  }
}
