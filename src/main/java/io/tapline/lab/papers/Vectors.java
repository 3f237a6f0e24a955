package io.tapline.lab.papers;

import java.util.SplittableRandom;

/** Arithmetic on the short vectors of Fritzsch's problems. */
final class Vectors {
  private Vectors() {}

  static double dot(double[] a, double[] b) {
    double sum = 0;
    for (int i = 0; i < a.length; i++) {
      sum += a[i] * b[i];
    }
    return sum;
  }

  static double[] minus(double[] a, double[] b) {
    double[] difference = new double[a.length];
    for (int i = 0; i < a.length; i++) {
      difference[i] = a[i] - b[i];
    }
    return difference;
  }

  /** Equation 1.4's criterion. */
  static double squaredDistance(double[] a, double[] b) {
    double[] difference = minus(a, b);
    return dot(difference, difference);
  }

  /** Standard Gaussian entries, each with the given correlation to the one before. */
  static double[] gaussian(SplittableRandom random, int size, double correlation) {
    double[] vector = new double[size];
    double fresh = Math.sqrt(1 - correlation * correlation);
    vector[0] = random.nextGaussian();
    for (int i = 1; i < size; i++) {
      vector[i] = correlation * vector[i - 1] + fresh * random.nextGaussian();
    }
    return vector;
  }

  /** A random vector of length 1. */
  static double[] direction(SplittableRandom random, int size) {
    double[] vector = gaussian(random, size, 0);
    double length = Math.sqrt(dot(vector, vector));
    for (int i = 0; i < size; i++) {
      vector[i] /= length;
    }
    return vector;
  }
}
