package io.tapline.lab.papers;

import io.tapline.lab.TextTable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.OptionalLong;
import org.knowm.xchart.style.Styler.LegendPosition;

/**
 * Hill and Williamson's Figure 2: the rules learn echo paths at steps that give one final MSE.
 *
 * @param name the figure's file name
 * @param title the table's heading
 * @param paths what is learned
 */
record EchoExperiment(String name, String title, List<EchoPath> paths) implements Experiment {
  private static final double NOISE_DEVIATION = 0.01;
  private static final double LEAST_MSE = NOISE_DEVIATION * NOISE_DEVIATION;

  /** The paper's 20% by equation 5, which comes to 25% by the closer form. */
  private static final double LOAD = 0.2;

  private static final double NEARLY_SETTLED = 1.4;
  private static final int SAMPLES_FOR_EACH_TAP = 50;
  private static final int SHOWN_FOR_EACH_TAP = 25;
  private static final int RUNS = 2;

  private static final List<RuleUnderTest> CONTENDERS =
      List.of(RuleUnderTest.GD, RuleUnderTest.EGU, RuleUnderTest.EG_PAPER, RuleUnderTest.EG_ROOMY);

  private static final String METHOD =
      """
      White input of deviation 3, noise of deviation 0.01, eta Tr(JR) = 0.2, the mean of 2 runs of
      50 samples for each tap. The counts are samples until the error is 10 dB below the echo, and
      until it is 1.4 times the least MSE. "Final" is the last tenth's MSE over the least.
      """;

  /** One rule's mean squared error at each sample. */
  static final class Learning {
    private final EchoPath path;
    private final double[] losses;

    Learning(EchoPath path, RuleUnderTest contender, int samples, int runs) {
      this.path = path;
      double[] target = path.response();
      double eta = LOAD / contender.theory(target).trace();
      losses =
          Curves.mean(
              0,
              runs,
              seed ->
                  new Identification(target, NOISE_DEVIATION, samples, seed)
                      .losses(contender.spec(target, eta)));
    }

    OptionalLong toTenDecibels() {
      double echo = Identification.INPUT_VARIANCE * RuleUnderTest.energy(path.response());
      return Curves.samplesTo(losses, echo / 10);
    }

    OptionalLong toNearlySettled() {
      return Curves.samplesTo(losses, NEARLY_SETTLED * LEAST_MSE);
    }

    double finalOverLeast() {
      int from = losses.length - losses.length / 10;
      return Arrays.stream(losses, from, losses.length).average().orElseThrow() / LEAST_MSE;
    }
  }

  @Override
  public int cases() {
    return paths.size();
  }

  @Override
  public Findings run(Runnable tick) {
    TextTable table =
        new TextTable("path", "taps", "sparseness", "rule", "to -10 dB", "to 1.4 least", "final");
    List<Plot> plots = new ArrayList<>();
    for (EchoPath path : paths) {
      int taps = path.response().length;
      Plot response = new Plot(path.name(), "tap", "impulse response", LegendPosition.InsideNE);
      response.sequence("response", path.response());
      Plot curves = new Plot(path.name(), "sample", "MSE, dB", LegendPosition.InsideNE);
      List<Learning> learnings =
          CONTENDERS.parallelStream()
              .map(contender -> new Learning(path, contender, SAMPLES_FOR_EACH_TAP * taps, RUNS))
              .toList();
      for (int i = 0; i < CONTENDERS.size(); i++) {
        String rule = CONTENDERS.get(i).label();
        Learning learning = learnings.get(i);
        curves.learningCurve(rule, learning.losses, (long) SHOWN_FOR_EACH_TAP * taps);
        table.add(
            path.name(),
            Integer.toString(taps),
            String.format(Locale.ROOT, "%.2f", path.sparseness()),
            rule,
            TextTable.count(learning.toTenDecibels()),
            TextTable.count(learning.toNearlySettled()),
            String.format(Locale.ROOT, "%.2f", learning.finalOverLeast()));
      }
      plots.addAll(List.of(response, curves));
      tick.run();
    }
    return new Findings(name, title, METHOD, table, plots, 2);
  }
}
