package io.tapline.lab.papers;

import static io.tapline.lab.papers.Problem.SIZE;

import io.tapline.filter.FilterSpec.Alpha;
import io.tapline.lab.papers.Problem.Attempt;
import java.util.Arrays;
import java.util.SplittableRandom;
import org.jspecify.annotations.Nullable;

/**
 * Finds the bottom of a noiseless quadratic bowl from its values alone: probe both ways along a
 * random direction, and step to the lower side.
 *
 * @param condition the steepest curvature over the shallowest
 * @param proportional whether a step is in proportion to the probes' difference, or of one length
 * @param steps the length of a run
 */
record RandomSearch(int condition, boolean proportional, int steps) {

  private static final double PROBE = 1e-3;

  /** A hundredth of the distance at the start. */
  private static final double GOAL = 1e-4;

  Problem problem() {
    return new Problem(
        "Random search, condition " + condition + (proportional ? ", by slope" : ", by sign"),
        GOAL,
        alpha ->
            Problem.steps(proportional ? 5.6 : 0.01, Math.pow(2, 0.25), 28)
                .mapToObj(
                    step -> new Attempt(Problem.label(step), random -> run(alpha, step, random)))
                .toList());
  }

  private double[] run(@Nullable Alpha alpha, double step, SplittableRandom random) {
    double[] bottom = Vectors.direction(random, SIZE);
    double[] curvature = new double[SIZE];
    Arrays.setAll(curvature, i -> Math.pow(condition, -i / (SIZE - 1.0)));
    Descent descent = new Descent(SIZE, alpha);
    double[] errors = new double[steps];
    for (int n = 0; n < steps; n++) {
      double[] v = Vectors.minus(descent.weights, bottom);
      errors[n] = Vectors.dot(v, v);
      double[] way = Vectors.direction(random, SIZE);
      double fall = height(curvature, v, way, -PROBE) - height(curvature, v, way, PROBE);
      descent.observe(height(curvature, v, way, 0));
      descent.step(step * (proportional ? fall / (2 * PROBE) : Math.signum(fall)), way);
    }
    return errors;
  }

  private static double height(double[] curvature, double[] v, double[] way, double distance) {
    double height = 0;
    for (int i = 0; i < SIZE; i++) {
      double place = v[i] + distance * way[i];
      height += curvature[i] * place * place;
    }
    return height;
  }
}
