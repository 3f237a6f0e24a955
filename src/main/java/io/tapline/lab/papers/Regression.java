package io.tapline.lab.papers;

import static io.tapline.lab.papers.Problem.SIZE;

import io.tapline.filter.Filter;
import io.tapline.filter.FilterSpec;
import io.tapline.filter.FilterSpec.Alpha;
import io.tapline.filter.Rule;
import io.tapline.filter.Shape;
import io.tapline.filter.Step;
import io.tapline.filter.fixed.FixedStep;
import io.tapline.filter.fixed.SteadyState;
import io.tapline.lab.papers.Problem.Attempt;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.SplittableRandom;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Linear regression on Gaussian inputs, with a random target of length 1.
 *
 * @param name the kind of input
 * @param correlation between neighbouring inputs
 * @param samples the length of a run
 */
record Regression(String name, double correlation, int samples) {
  static final Regression WHITE = new Regression("white", 0, 500);
  static final Regression COLOURED = new Regression("coloured", 0.9, 5000);

  private static final double NOISE_DEVIATION = 0.1;
  private static final double MISADJUSTMENT = 0.1;

  /** About twice the squared distance at which the constant step settles. */
  private static final double GOAL = 0.002;

  /** Both algorithms at one steady-state MSE, by Theorem 3.1. */
  Problem constantStep() {
    return problem(
        "constant step",
        alpha -> {
          SteadyState theory = SteadyState.ofWhiteInput(spec(alpha, 1, 0), new double[SIZE], 1);
          return List.of(filter(alpha, theory.learningRateFor(MISADJUSTMENT), 0));
        });
  }

  /** Equation 3.5's shrinking step, eta b / (b + n). */
  Problem shrinkingStep() {
    return problem(
        "shrinking step",
        alpha ->
            Problem.steps(0.16, Math.sqrt(2), 8)
                .boxed()
                .flatMap(eta -> Problem.steps(1024, 2, 9).mapToObj(b -> filter(alpha, eta, b)))
                .toList());
  }

  /** Equations 4.2 and 4.6. The paper halves 4.6's second term, which the derivation does not. */
  Problem optimalStep(boolean asPrinted) {
    return problem(
        asPrinted ? "optimal step as printed" : "optimal step",
        alpha ->
            List.of(
                new Attempt(
                    alpha == null ? "eq 4.2" : "eq 4.6",
                    random -> runOptimal(alpha, asPrinted ? 0.5 : 1, random))));
  }

  private Problem problem(String step, Function<@Nullable Alpha, List<Attempt>> attempts) {
    return new Problem("Regression, " + name + ", " + step, GOAL, attempts);
  }

  private Attempt filter(@Nullable Alpha alpha, double eta, double decay) {
    String step = "eta " + Problem.label(eta) + (decay > 0 ? ", b " + (int) decay : "");
    return new Attempt(step, random -> runFilter(spec(alpha, eta, decay), random));
  }

  private static FilterSpec.Gradient spec(@Nullable Alpha alpha, double eta, double decay) {
    Rule rule = alpha == null ? Rule.GD : Rule.TWO_STEP;
    Alpha given = Objects.requireNonNullElse(alpha, Alpha.DEFAULT);
    return new FilterSpec.Gradient(rule, SIZE, eta, 0, given, decay, FilterSpec.Weights.ZERO);
  }

  private double[] runFilter(FilterSpec.Gradient spec, SplittableRandom random) {
    double[] target = Vectors.direction(random, SIZE);
    Filter filter = FixedStep.create(spec, Shape.regressors(SIZE));
    double[] errors = new double[samples];
    for (int n = 0; n < samples; n++) {
      errors[n] = Vectors.squaredDistance(filter.weights(), target);
      double[] x = Vectors.gaussian(random, SIZE, correlation);
      filter.predict(Step.of(x, Shape.regressors(SIZE)));
      filter.learn(Vectors.dot(target, x) + random.nextGaussian(0, NOISE_DEVIATION));
    }
    return errors;
  }

  /**
   * The step that minimises the next expected squared distance. With v = w - target, the
   * quasigradient s = -e x has the mean R v, and for Gaussian x the mean square of s is Tr(R)
   * (noise + v'R v) + 2 |R v|^2.
   */
  private double[] runOptimal(@Nullable Alpha alpha, double carriedShare, SplittableRandom random) {
    double[] target = Vectors.direction(random, SIZE);
    double[][] covariance = covariance();
    Descent descent = new Descent(SIZE, alpha);
    double[] errors = new double[samples];
    double[] gradient = new double[SIZE];
    for (int n = 0; n < samples; n++) {
      double[] v = Vectors.minus(descent.weights, target);
      errors[n] = Vectors.dot(v, v);
      double[] x = Vectors.gaussian(random, SIZE, correlation);
      double error = random.nextGaussian(0, NOISE_DEVIATION) - Vectors.dot(v, x);
      descent.observe(error * error);
      Arrays.setAll(gradient, i -> Vectors.dot(covariance[i], v));
      double excess = Vectors.dot(gradient, v);
      double meanSquare =
          SIZE * (NOISE_DEVIATION * NOISE_DEVIATION + excess) + 2 * Vectors.dot(gradient, gradient);
      double step = (excess + carriedShare * Vectors.dot(gradient, descent.carried)) / meanSquare;
      descent.step(step * error, x);
    }
    return errors;
  }

  private double[][] covariance() {
    double[][] covariance = new double[SIZE][SIZE];
    for (int i = 0; i < SIZE; i++) {
      for (int j = 0; j < SIZE; j++) {
        covariance[i][j] = Math.pow(correlation, Math.abs(i - j));
      }
    }
    return covariance;
  }
}
