package io.tapline.lab.tune;

import io.tapline.channel.Model;
import io.tapline.channel.Sample;
import io.tapline.filter.FilterSpec;
import io.tapline.filter.FilterSpec.Gradient;
import io.tapline.filter.FilterSpec.Nlms;
import io.tapline.filter.FilterSpec.Rls;
import io.tapline.filter.FilterSpec.SelfTuning;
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
 * @param misadjustment the fraction by which it should settle above the least MSE
 */
record Candidate(FilterSpec spec, double misadjustment) {
  /** At the paper's U, the sum of the target's sizes, EG's last stretch is very slow. */
  private static final double TOTAL_WEIGHT_ROOM = 2;

  /** With more inputs, RLS would take longer than all the other rules together. */
  private static final int MAX_RLS_INPUTS = 64;

  /** NLMS's epsilon and RLS's delta, as a share of the input's own scale. */
  private static final double REGULARISATION = 1e-3;

  /** NLMS and RLS burst by fitting faint input, which more regularisation prevents. */
  private static final double GENTLER_REGULARISATION = 10;

  private static final MathContext DIGITS = new MathContext(3);

  /** The user's model with this filter, and with the user's {@code own-past} if that applies. */
  Model in(Model given) {
    FilterSpec filter =
        spec instanceof SelfTuning own && given.filter() instanceof SelfTuning theirs
            ? new SelfTuning(own.rule(), own.taps(), theirs.ownPast())
            : spec;
    return new Model(
        filter,
        given.mseWindow(),
        given.sensitivity(),
        given.coverage(),
        given.seasons(),
        given.zone(),
        given.forecast(),
        given.silentAfter());
  }

  static Candidate auto(int taps) {
    return new Candidate(FilterSpec.of(Rule.AUTO, taps), Double.NaN);
  }

  /**
   * {@code auto}, and then each other rule set to settle a fraction above the least MSE.
   *
   * @param safe the fraction for the rules that do not follow the input's power at once
   */
  static List<Candidate> all(int taps, Moments moments, BestFit fit, double wanted, double safe) {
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
      double eta = round(theory.learningRateFor(safe));
      if (eta > 0) {
        all.add(new Candidate(FilterSpec.fixedStep(rule, taps, eta, u), safe));
      }
    }
    // NLMS has a misadjustment of mu / (2 - mu).
    all.add(nlms(taps, 2 * wanted / (1 + wanted), REGULARISATION * moments.inputPower(), wanted));
    if (moments.inputs <= MAX_RLS_INPUTS) {
      // RLS has one of inputs (1 - forgetting) / (1 + forgetting).
      double fading = 2 * safe / (moments.inputs + safe);
      all.add(rls(taps, fading, REGULARISATION * leastVariance(moments), safe));
    }
    return all;
  }

  /** The same rule, which must not be {@code auto}, at half the step. */
  Candidate gentler() {
    double less = misadjustment / (2 + misadjustment);
    if (spec instanceof Nlms nlms) {
      return nlms(spec.taps(), nlms.mu() / 2, GENTLER_REGULARISATION * nlms.epsilon(), less);
    }
    if (spec instanceof Rls rls) {
      double fading = 1 - rls.forgetting();
      return rls(spec.taps(), fading / 2, GENTLER_REGULARISATION * rls.delta(), less);
    }
    Gradient gradient = (Gradient) spec;
    double eta = round(gradient.learningRate() / 2);
    return new Candidate(
        FilterSpec.fixedStep(spec.rule(), spec.taps(), eta, gradient.totalWeight()), less);
  }

  /** What the rule needs beside its name and taps, as YAML; empty for {@code auto}. */
  String parameters() {
    if (spec instanceof Nlms nlms) {
      return "mu: " + text(nlms.mu()) + ", epsilon: " + text(nlms.epsilon());
    }
    if (spec instanceof Rls rls) {
      return "forgetting: " + text(rls.forgetting()) + ", delta: " + text(rls.delta());
    }
    if (spec instanceof Gradient gradient) {
      String u = spec.rule().hasTotalWeight() ? ", u: " + text(gradient.totalWeight()) : "";
      return "eta: " + text(gradient.learningRate()) + u;
    }
    return "";
  }

  private static Candidate nlms(int taps, double mu, double epsilon, double misadjustment) {
    return new Candidate(new Nlms(taps, round(mu), round(epsilon), Weights.ZERO), misadjustment);
  }

  private static Candidate rls(int taps, double fading, double delta, double misadjustment) {
    double forgetting = BigDecimal.ONE.subtract(BigDecimal.valueOf(round(fading))).doubleValue();
    return new Candidate(
        new Rls(taps, forgetting, round(Math.max(delta, Double.MIN_NORMAL)), Weights.ZERO),
        misadjustment);
  }

  private static double leastVariance(Moments moments) {
    return IntStream.range(0, moments.inputs)
        .mapToDouble(i -> moments.covariance[i][i])
        .filter(variance -> variance > 0)
        .min()
        .orElseThrow();
  }

  /** Zero for a number that is not finite. */
  private static double round(double number) {
    return Double.isFinite(number) ? new BigDecimal(number).round(DIGITS).doubleValue() : 0;
  }

  private static String text(double number) {
    return Double.toString(number).toLowerCase(Locale.ROOT);
  }
}
