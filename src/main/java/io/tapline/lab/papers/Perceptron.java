package io.tapline.lab.papers;

import static io.tapline.lab.papers.Problem.SIZE;

import io.tapline.filter.FilterSpec.Alpha;
import io.tapline.lab.papers.Problem.Attempt;
import java.util.SplittableRandom;
import org.jspecify.annotations.Nullable;

/** A perceptron with a margin learns which side of a random plane a Gaussian point lies on. */
final class Perceptron {
  private static final int SAMPLES = 3000;

  /** The share of points put on the wrong side. */
  private static final double GOAL = 0.02;

  private Perceptron() {}

  static Problem problem() {
    return new Problem(
        "Perceptron",
        GOAL,
        alpha ->
            Problem.steps(0.016, Math.pow(2, 0.25), 28)
                .mapToObj(
                    step -> new Attempt(Problem.label(step), random -> run(alpha, step, random)))
                .toList());
  }

  private static double[] run(@Nullable Alpha alpha, double step, SplittableRandom random) {
    double[] normal = Vectors.direction(random, SIZE);
    Descent descent = new Descent(SIZE, alpha);
    double[] errors = new double[SAMPLES];
    for (int n = 0; n < SAMPLES; n++) {
      errors[n] = shareMisjudged(descent.weights, normal);
      double[] x = Vectors.gaussian(random, SIZE, 0);
      double side = Math.signum(Vectors.dot(normal, x));
      double loss = Math.max(0, 1 - side * Vectors.dot(descent.weights, x));
      descent.observe(loss);
      descent.step(loss > 0 ? step * side : 0, x);
    }
    return errors;
  }

  /** Two planes through the origin disagree on their angle's share of a half turn. */
  private static double shareMisjudged(double[] weights, double[] normal) {
    double length = Math.sqrt(Vectors.dot(weights, weights));
    double cosine = length == 0 ? 0 : Math.min(1, Vectors.dot(weights, normal) / length);
    return Math.acos(cosine) / Math.PI;
  }
}
