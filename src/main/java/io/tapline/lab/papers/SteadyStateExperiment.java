package io.tapline.lab.papers;

import io.tapline.filter.fixed.SteadyState;
import io.tapline.lab.TextTable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import org.knowm.xchart.style.Styler.LegendPosition;

/** Hill and Williamson's Figure 1: the steady-state MSE of Theorem 3.1 against a measured one. */
final class SteadyStateExperiment implements Experiment {
  /** The paper's two targets. */
  enum Target {
    SPARSE,
    DENSE;

    double[] weights() {
      double[] weights = new double[90];
      if (this == DENSE) {
        Arrays.fill(weights, 2, 36, 1);
        Arrays.fill(weights, 40, 90, 2);
      }
      System.arraycopy(new double[] {-2, 3, 0, this == DENSE ? -3 : 1}, 0, weights, 36, 4);
      return weights;
    }

    String label() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  /**
   * One rule at one step.
   *
   * @param learningRate eta
   * @param printed equation 5 with the Jacobian as printed
   * @param predicted least / (1 - eta Tr(JR))
   * @param measured the MSE after the burn-in
   */
  record Point(double learningRate, double printed, double predicted, double measured) {}

  private static final double NOISE_DEVIATION = 0.5;
  private static final double LEAST_MSE = NOISE_DEVIATION * NOISE_DEVIATION;
  private static final int BURN_IN = 100_000;
  private static final int MEASURED = 300_000;

  /** Values of M = eta Tr(JR). */
  private static final double[] LOADS = {0.02, 0.05, 0.1, 0.2, 0.3};

  private static final List<RuleUnderTest> CONTENDERS =
      List.of(
          RuleUnderTest.GD,
          RuleUnderTest.EGU,
          RuleUnderTest.EG_PAPER,
          RuleUnderTest.EG_ROOMY,
          RuleUnderTest.EG_LOOSE);

  private static final String METHOD =
      """
      90 taps, white input of deviation 3, noise of deviation 0.5 (least MSE 0.25). Each MSE is
      the mean of 300,000 samples after 100,000 of burn-in. M is eta Tr(JR). "Printed" is equation 5
      with the paper's Jacobians; "predicted" is least / (1 - M) with the Jacobian for any U.
      """;

  static Point measure(
      Target target, RuleUnderTest contender, double load, int burnIn, int measured) {
    double[] weights = target.weights();
    SteadyState theory = contender.theory(weights);
    double eta = load / theory.trace();
    double[] losses =
        new Identification(weights, NOISE_DEVIATION, burnIn + measured, 1)
            .losses(contender.spec(weights, eta));
    return new Point(
        eta,
        contender.printedTheory(weights).firstOrderMse(LEAST_MSE, eta),
        theory.mse(LEAST_MSE, eta),
        Arrays.stream(losses, burnIn, losses.length).sum() / measured);
  }

  @Override
  public int cases() {
    return Target.values().length * CONTENDERS.size();
  }

  @Override
  public Findings run(Runnable tick) {
    TextTable table =
        new TextTable("target", "rule", "M", "eta", "printed", "predicted", "measured", "off by");
    List<Plot> plots = new ArrayList<>();
    for (RuleUnderTest contender : CONTENDERS) {
      for (Target target : Target.values()) {
        List<Point> points =
            Arrays.stream(LOADS)
                .parallel()
                .mapToObj(load -> measure(target, contender, load, BURN_IN, MEASURED))
                .toList();
        for (int i = 0; i < LOADS.length; i++) {
          table.add(row(target, contender, LOADS[i], points.get(i)));
        }
        plots.add(plot(target, contender, points));
        tick.run();
      }
    }
    return new Findings(
        "steady-state", "Hill and Williamson, Figure 1: steady-state MSE", METHOD, table, plots, 2);
  }

  private static String[] row(Target target, RuleUnderTest contender, double load, Point point) {
    return new String[] {
      target.label(),
      contender.label(),
      Double.toString(load),
      String.format(Locale.ROOT, "%.3e", point.learningRate()),
      TextTable.number(point.printed()),
      TextTable.number(point.predicted()),
      TextTable.number(point.measured()),
      String.format(Locale.ROOT, "%+.1f%%", 100 * (point.measured() / point.predicted() - 1))
    };
  }

  private static Plot plot(Target target, RuleUnderTest contender, List<Point> points) {
    String title = contender.label() + ", " + target.label() + " target";
    Plot plot = new Plot(title, "eta", "MSE", LegendPosition.InsideNW);
    SteadyState theory = contender.theory(target.weights());
    SteadyState printed = contender.printedTheory(target.weights());
    double largest = points.getLast().learningRate();
    double[] etas =
        IntStream.rangeClosed(0, 30).mapToDouble(i -> largest * Math.pow(i / 30.0, 2)).toArray();
    plot.reference(
        "predicted",
        etas,
        DoubleStream.of(etas).map(eta -> theory.mse(LEAST_MSE, eta)).toArray(),
        false);
    plot.reference(
        "printed",
        etas,
        DoubleStream.of(etas).map(eta -> printed.firstOrderMse(LEAST_MSE, eta)).toArray(),
        true);
    plot.points(
        "measured",
        points.stream().mapToDouble(Point::learningRate).toArray(),
        points.stream().mapToDouble(Point::measured).toArray());
    return plot;
  }
}
