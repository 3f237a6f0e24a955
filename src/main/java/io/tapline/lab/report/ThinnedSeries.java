package io.tapline.lab.report;

import java.util.Arrays;

/**
 * The extremes of a channel over stretches of equal length. When there are too many, neighbours
 * merge and the length doubles.
 */
final class ThinnedSeries {
  /** What is kept of each stretch, as the largest of its samples' numbers. */
  enum Column {
    VALUE_HIGH(1),
    VALUE_LOW(-1),
    PREDICTION_HIGH(1),
    PREDICTION_LOW(-1),
    RANGE_HIGH(1),
    RANGE_LOW(-1),
    RESIDUAL_HIGH(1),
    RESIDUAL_LOW(-1),
    MSE_HIGH(1),
    TIME_LOW(-1),
    ALARM(1);

    /** A least value is kept negated, so that one rule merges every column. */
    private final int sign;

    Column(int sign) {
      this.sign = sign;
    }
  }

  private static final int WIDTH = Column.values().length;
  private static final double NOTHING = Double.NEGATIVE_INFINITY;

  private double[] cells = {};
  private int limit;
  private int size;
  private long span = 1;
  private long samples;

  /** The limit on the count of stretches must be even. */
  ThinnedSeries(int limit) {
    this.limit = limit;
  }

  /** Takes one sample. A number that is NaN is left out. */
  void add(double time, double value, double residual, double mse, boolean alarm) {
    if (samples == size * span) {
      openStretch();
    }
    samples++;
    widen(Column.VALUE_HIGH, value);
    widen(Column.VALUE_LOW, value);
    widen(Column.PREDICTION_HIGH, value - residual);
    widen(Column.PREDICTION_LOW, value - residual);
    widen(Column.RESIDUAL_HIGH, residual);
    widen(Column.RESIDUAL_LOW, residual);
    widen(Column.MSE_HIGH, mse);
    widen(Column.TIME_LOW, time);
    widen(Column.ALARM, alarm ? 1 : 0);
  }

  /** Takes the expected range of the sample just added. */
  void addRange(double lower, double upper) {
    widen(Column.RANGE_LOW, lower);
    widen(Column.RANGE_HIGH, upper);
  }

  /** Halves the limit on the count of stretches, and gives back the memory. */
  void limitTo(int half) {
    limit = half;
    if (size > limit) {
      mergeNeighbours();
    }
    cells = Arrays.copyOf(cells, Math.min(cells.length, limit * WIDTH));
  }

  /** How many samples a stretch holds. */
  long span() {
    return span;
  }

  /** One number for each stretch; NaN where no sample had one. */
  double[] column(Column column) {
    double[] numbers = new double[size];
    for (int i = 0; i < size; i++) {
      double cell = cells[index(i, column)];
      numbers[i] = cell == NOTHING ? Double.NaN : column.sign * cell;
    }
    return numbers;
  }

  private void widen(Column column, double number) {
    int index = index(size - 1, column);
    if (column.sign * number > cells[index]) {
      cells[index] = column.sign * number;
    }
  }

  @SuppressWarnings("EnumOrdinal") // Only ever in memory.
  private static int index(int stretch, Column column) {
    return stretch * WIDTH + column.ordinal();
  }

  private void openStretch() {
    if (size == limit) {
      mergeNeighbours();
    }
    if (size * WIDTH == cells.length) {
      cells = Arrays.copyOf(cells, Math.min(limit, 2 * size + 2) * WIDTH);
    }
    Arrays.fill(cells, size * WIDTH, (size + 1) * WIDTH, NOTHING);
    size++;
  }

  private void mergeNeighbours() {
    for (int from = 0; from < size; from += 2) {
      int partner = Math.min(from + 1, size - 1);
      for (int c = 0; c < WIDTH; c++) {
        cells[from / 2 * WIDTH + c] = Math.max(cells[from * WIDTH + c], cells[partner * WIDTH + c]);
      }
    }
    size = (size + 1) / 2;
    span *= 2;
  }
}
