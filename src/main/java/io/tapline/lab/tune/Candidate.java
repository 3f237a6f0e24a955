package io.tapline.lab.tune;

import io.tapline.channel.Sample;
import io.tapline.filter.FilterSpec;
import io.tapline.filter.FilterSpec.Nlms;
import io.tapline.filter.FilterSpec.Rls;
import io.tapline.filter.FilterSpec.Weights;
import io.tapline.filter.Rule;
import io.tapline.filter.fixed.SteadyState;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;

/**
 * A rule with its parameters, which are rounded before they are tried so that what is printed is
 * exactly what ran.
 *
 * @param spec the filter
 * @param parameters what the rule needs beside its name and taps, as YAML; empty for {@code auto}
 */
record Candidate(FilterSpec spec, String parameters) {
  /** At the paper's U, the sum of the target's sizes, EG's last stretch is very slow. */
  private static final double TOTAL_WEIGHT_ROOM = 2;

  /** With more inputs, RLS would take longer than all the other rules together. */
  private static final int MAX_RLS_INPUTS = 64;

  /** NLMS's epsilon and RLS's delta, as a share of the input's own scale. */
  private static final double REGULARISATION = 1e-3;

  private static final MathContext DIGITS = new MathContext(3);

  static Candidate auto(int taps) {
    return new Candidate(FilterSpec.of(Rule.AUTO, taps), "");
  }

  /** {@code auto}, and then each other rule set to settle this fraction above the least MSE. */
  static List<Candidate> all(int taps, Moments moments, BestFit fit, double misadjustment) {
    List<Candidate> all = new ArrayList<>(List.of(auto(taps)));
    double[][] correlation = moments.correlation();
    double totalWeight = round(TOTAL_WEIGHT_ROOM * fit.sumOfSizes());
    for (Rule rule : Arrays.stream(Rule.values()).filter(Rule::takesLearningRate).toList()) {
      if (rule.hasTotalWeight() && !(totalWeight > 0 && Sample.isUsable(totalWeight))) {
        continue;
      }
      double u = rule.hasTotalWeight() ? totalWeight : 0;
      SteadyState theory =
          SteadyState.of(FilterSpec.fixedStep(rule, taps, 1, u), fit.target, correlation);
      double eta = round(theory.learningRateFor(misadjustment));
      if (eta > 0) {
        String parameters = "eta: " + text(eta) + (u > 0 ? ", u: " + text(u) : "");
        all.add(new Candidate(FilterSpec.fixedStep(rule, taps, eta, u), parameters));
      }
    }
    all.add(nlms(taps, moments, misadjustment));
    if (moments.inputs <= MAX_RLS_INPUTS) {
      all.add(rls(taps, moments, misadjustment));
    }
    return all;
  }

  /** NLMS has a misadjustment of mu / (2 - mu). */
  private static Candidate nlms(int taps, Moments moments, double misadjustment) {
    double mu = round(2 * misadjustment / (1 + misadjustment));
    double epsilon = round(REGULARISATION * moments.inputPower());
    return new Candidate(
        new Nlms(taps, mu, epsilon, Weights.ZERO),
        "mu: " + text(mu) + ", epsilon: " + text(epsilon));
  }

  /** RLS has a misadjustment of inputs (1 - forgetting) / (1 + forgetting). */
  private static Candidate rls(int taps, Moments moments, double misadjustment) {
    double fading = round(2 * misadjustment / (moments.inputs + misadjustment));
    double leastVariance =
        IntStream.range(0, moments.inputs)
            .mapToDouble(i -> moments.covariance[i][i])
            .filter(variance -> variance > 0)
            .min()
            .orElseThrow();
    double forgetting = BigDecimal.ONE.subtract(BigDecimal.valueOf(fading)).doubleValue();
    double delta = round(Math.max(REGULARISATION * leastVariance, Double.MIN_NORMAL));
    return new Candidate(
        new Rls(taps, forgetting, delta, Weights.ZERO),
        "forgetting: " + text(forgetting) + ", delta: " + text(delta));
  }

  /** Zero for a number that is not finite. */
  private static double round(double number) {
    return Double.isFinite(number) ? new BigDecimal(number).round(DIGITS).doubleValue() : 0;
  }

  private static String text(double number) {
    return Double.toString(number).toLowerCase(Locale.ROOT);
  }
}
