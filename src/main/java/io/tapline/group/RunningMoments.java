package io.tapline.group;

import static io.tapline.group.Matrices.triangle;

import io.tapline.state.StateReader;
import io.tapline.state.StateWriter;
import java.util.Arrays;

/**
 * The running mean and covariance of a vector. New vectors wait apart until they are merged, so
 * that those which turn out to belong to a fault can still be thrown away.
 */
final class RunningMoments {
  /** About so many of the latest frames make up what is normal. */
  static final int MEMORY = 4000;

  private double[] mean;

  /** A lower triangle, as is {@link #products}. */
  private double[] covariance;

  private double known;

  // Of the waiting vectors.
  private int count;
  private double weight;
  private double[] sum;
  private double[] products;

  RunningMoments(int size) {
    mean = new double[size];
    sum = new double[size];
    covariance = new double[triangle(size)];
    products = new double[triangle(size)];
  }

  double mean(int entry) {
    return mean[entry];
  }

  /** A guess at the mean, so that the first products lose no precision. */
  void startAt(int entry, double value) {
    mean[entry] = value;
  }

  /** The column must not be past the row. */
  double covariance(int row, int column) {
    return covariance[triangle(row) + column];
  }

  /** How many frames the mean and covariance stand for. */
  double known() {
    return known;
  }

  int waiting() {
    return count;
  }

  /** Takes a vector from which the mean has been subtracted. */
  void add(double[] deviations, double itsWeight) {
    count++;
    weight += itsWeight;
    int at = 0;
    for (int row = 0; row < sum.length; row++) {
      double weighted = itsWeight * deviations[row];
      sum[row] += weighted;
      for (int column = 0; column <= row; column++) {
        products[at + column] += weighted * deviations[column];
      }
      at += row + 1;
    }
  }

  /** Takes in the waiting vectors as so many frames, beside at most so many of the past. */
  void merge(double frames, double mostKept) {
    if (weight > 0) {
      known = Math.min(known, mostKept);
      double share = frames / (known + frames);
      double perWeight = 1 / weight;
      Matrices.scale(sum, perWeight, sum.length);
      int at = 0;
      for (int row = 0; row < sum.length; row++) {
        for (int column = 0; column <= row; column++, at++) {
          double fresh = products[at] * perWeight - share * sum[row] * sum[column];
          covariance[at] = (1 - share) * covariance[at] + share * fresh;
        }
        mean[row] += share * sum[row];
      }
      known = Math.min(known + frames, MEMORY);
    }
    discard();
  }

  /** The sum of the waiting vectors' weights. */
  double weight() {
    return weight;
  }

  /** Throws the waiting vectors away. */
  void discard() {
    count = 0;
    weight = 0;
    Arrays.fill(sum, 0);
    Arrays.fill(products, 0);
  }

  void remove(int entry) {
    covariance = Matrices.triangleWithout(covariance, mean.length, entry);
    products = Matrices.triangleWithout(products, mean.length, entry);
    mean = Matrices.without(mean, entry);
    sum = Matrices.without(sum, entry);
  }

  long footprint() {
    return 120 + 2L * Double.BYTES * (mean.length + covariance.length);
  }

  void save(StateWriter out) {
    out.writeDoubles(mean);
    out.writeDoubles(covariance);
    out.writeDouble(known);
    out.writeInt(count);
    out.writeDouble(weight);
    out.writeDoubles(sum);
    out.writeDoubles(products);
  }

  void load(StateReader in) {
    in.readDoubles(mean);
    in.readDoubles(covariance);
    known = in.readDouble();
    count = in.readInt();
    weight = in.readDouble();
    in.readDoubles(sum);
    in.readDoubles(products);
  }
}
