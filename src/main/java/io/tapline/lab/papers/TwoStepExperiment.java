package io.tapline.lab.papers;

import io.tapline.filter.FilterSpec.Alpha;
import io.tapline.lab.TextTable;
import io.tapline.lab.papers.Problem.Attempt;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.OptionalLong;
import java.util.SplittableRandom;
import java.util.stream.Stream;
import org.knowm.xchart.style.Styler.LegendPosition;

/**
 * Fritzsch's claim: the two-step algorithm against the best one-step, each at its best settings.
 */
final class TwoStepExperiment implements Experiment {
  /**
   * The default, one that keeps r near 0.9 whatever happens, and one that reacts ten times faster.
   */
  private static final List<Alpha> ALPHAS =
      List.of(Alpha.DEFAULT, new Alpha(0.02, 0.001, 0.018), new Alpha(0.2, 0.1, 0.09));

  private static final int SEARCH_RUNS = 20;
  private static final int FINAL_RUNS = 200;

  private static final List<Problem> PROBLEMS =
      List.of(
          Regression.WHITE.constantStep(),
          Regression.COLOURED.constantStep(),
          Perceptron.problem(),
          Regression.WHITE.shrinkingStep(),
          Regression.COLOURED.shrinkingStep(),
          Regression.WHITE.optimalStep(false),
          Regression.COLOURED.optimalStep(false),
          Regression.COLOURED.optimalStep(true),
          new RandomSearch(1, false, 1500).problem(),
          new RandomSearch(100, false, 5000).problem(),
          new RandomSearch(1, true, 300).problem(),
          new RandomSearch(100, true, 2000).problem());

  private static final String METHOD =
      """
      8 weights. Each algorithm gets the best of a grid of steps, and the two-step one also the best
      of three alphas, chosen on 20 runs. The counts are the steps until the mean error of 200 other
      runs reaches the goal: a squared distance from the optimum of 0.002 (regression) or 0.0001
      (random search), starting from 1, or 2% of points misjudged (perceptron).
      """;

  /** An attempt's mean curve, and how long that takes to reach the goal. */
  static final class Outcome {
    final Attempt attempt;
    final double[] errors;
    final OptionalLong steps;

    Outcome(Attempt attempt, double goal, long firstSeed, int runs) {
      this.attempt = attempt;
      errors =
          Curves.mean(firstSeed, runs, seed -> attempt.run().apply(new SplittableRandom(seed)));
      steps = Curves.samplesTo(errors, goal);
    }

    double stepsOrInfinity() {
      return steps.isPresent() ? (double) steps.getAsLong() : Double.POSITIVE_INFINITY;
    }
  }

  /** Both algorithms at their best on one problem. */
  record Race(Outcome oneStep, Outcome twoStep) {
    static Race on(Problem problem, int searchRuns, int finalRuns) {
      List<Attempt> twoStep = ALPHAS.stream().flatMap(alpha -> attempts(problem, alpha)).toList();
      return new Race(
          best(problem.attempts().apply(null), problem.goal(), searchRuns, finalRuns),
          best(twoStep, problem.goal(), searchRuns, finalRuns));
    }

    boolean bothFinish() {
      return oneStep.steps.isPresent() && twoStep.steps.isPresent();
    }

    double speedUp() {
      return oneStep.stepsOrInfinity() / twoStep.stepsOrInfinity();
    }

    private static Stream<Attempt> attempts(Problem problem, Alpha alpha) {
      String suffix = ", alpha " + List.of(alpha.fade(), alpha.reward(), alpha.drift());
      return problem.attempts().apply(alpha).stream()
          .map(attempt -> new Attempt(attempt.step() + suffix, attempt.run()));
    }

    /** The winner runs again on new seeds, or the larger grid would win by luck. */
    private static Outcome best(
        List<Attempt> attempts, double goal, int searchRuns, int finalRuns) {
      Outcome winner =
          attempts.parallelStream()
              .map(attempt -> new Outcome(attempt, goal, 0, searchRuns))
              .min(Comparator.comparingDouble(Outcome::stepsOrInfinity))
              .orElseThrow();
      return new Outcome(winner.attempt, goal, searchRuns, finalRuns);
    }
  }

  @Override
  public int cases() {
    return PROBLEMS.size();
  }

  @Override
  public Findings run(Runnable tick) {
    TextTable table =
        new TextTable(
            "problem", "one-step", "two-step", "speed-up", "one-step's best", "two-step's best");
    List<Plot> plots = new ArrayList<>();
    for (Problem problem : PROBLEMS) {
      Race race = Race.on(problem, SEARCH_RUNS, FINAL_RUNS);
      table.add(
          problem.name(),
          TextTable.count(race.oneStep().steps),
          TextTable.count(race.twoStep().steps),
          race.bothFinish() ? String.format(Locale.ROOT, "%.2f", race.speedUp()) : "",
          race.oneStep().attempt.step(),
          race.twoStep().attempt.step());
      double slower = Math.max(race.oneStep().stepsOrInfinity(), race.twoStep().stepsOrInfinity());
      Plot plot = new Plot(problem.name(), "step", "error, dB", LegendPosition.InsideNE);
      plot.learningCurve("one-step", race.oneStep().errors, (long) (1.5 * slower));
      plot.learningCurve("two-step", race.twoStep().errors, (long) (1.5 * slower));
      plots.add(plot);
      tick.run();
    }
    return new Findings("two-step", "Fritzsch: two-step against one-step", METHOD, table, plots, 3);
  }
}
