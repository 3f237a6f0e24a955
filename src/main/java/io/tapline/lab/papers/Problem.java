package io.tapline.lab.papers;

import io.tapline.filter.FilterSpec.Alpha;
import java.util.List;
import java.util.Locale;
import java.util.SplittableRandom;
import java.util.function.Function;
import java.util.stream.DoubleStream;
import org.jspecify.annotations.Nullable;

/**
 * Something for Fritzsch's two algorithms to learn.
 *
 * @param name its name in tables
 * @param goal the error that counts as learned
 * @param attempts the step settings to try with an alpha, or with null for the one-step algorithm
 */
record Problem(String name, double goal, Function<@Nullable Alpha, List<Attempt>> attempts) {
  /** How many weights every problem has. */
  static final int SIZE = 8;

  /**
   * An algorithm with all its settings.
   *
   * @param step its step, in words
   * @param run draws a problem and learns it, giving the error before each step
   */
  record Attempt(String step, Function<SplittableRandom, double[]> run) {}

  /** Steps from the largest down, each the one before over the ratio. */
  static DoubleStream steps(double largest, double ratio, int count) {
    return DoubleStream.iterate(largest, step -> step / ratio).limit(count);
  }

  static String label(double step) {
    return String.format(Locale.ROOT, "%.2g", step);
  }
}
