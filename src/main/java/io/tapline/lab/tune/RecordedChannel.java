package io.tapline.lab.tune;

import io.tapline.channel.Origin;
import io.tapline.channel.Sample;
import io.tapline.channel.Skip;
import io.tapline.filter.Shape;
import java.util.Arrays;
import java.util.stream.IntStream;

/** Consecutive samples of one channel and one shape, packed into one array. */
final class RecordedChannel {
  /** A row is the time, the value and then x. */
  private static final int X_START = 2;

  final String channel;
  final Shape shape;

  /** The {@code n} that the first sample's result has under {@code replay}. */
  final long firstN;

  private final int stride;
  private double[] rows = {};
  private int size;
  private int skips;

  RecordedChannel(String channel, Shape shape, long firstN) {
    this.channel = channel;
    this.shape = shape;
    this.firstN = firstN;
    stride = X_START + shape.width();
  }

  void add(long time, double value, double[] x, int from) {
    if (size * stride == rows.length) {
      rows = Arrays.copyOf(rows, (size + size / 2 + 1) * stride);
    }
    int row = size++ * stride;
    rows[row] = (double) time;
    rows[row + 1] = value;
    System.arraycopy(x, from, rows, row + X_START, shape.width());
  }

  /** A rejected sample stays as a row whose value is NaN, so that the delay line is in step. */
  void addSkip(Skip skip) {
    double reference = Double.isNaN(skip.reference()) ? x(size - 1, 0) : skip.reference();
    add(skip.time(), Double.NaN, new double[] {reference}, 0);
    skips++;
  }

  /** How many of its samples have a result. */
  int results() {
    return size - skips;
  }

  /** Drops the samples that come after so many numbers. */
  void truncate(int numbers) {
    if (numbers() > numbers) {
      size = numbers / stride;
      rows = Arrays.copyOf(rows, size * stride);
      skips = size - resultsBefore(size);
    }
  }

  int size() {
    return size;
  }

  int resultsBefore(int index) {
    return (int) IntStream.range(0, index).filter(i -> !Double.isNaN(value(i))).count();
  }

  /** How many numbers the samples take. */
  int numbers() {
    return size * stride;
  }

  double value(int index) {
    return rows[index * stride + 1];
  }

  double x(int index, int entry) {
    return rows[index * stride + X_START + entry];
  }

  Sample sample(int index) {
    int row = index * stride;
    double[] x = Arrays.copyOfRange(rows, row + X_START, row + stride);
    return new Sample(channel, (long) rows[row], value(index), shape, x, Origin.NONE);
  }
}
