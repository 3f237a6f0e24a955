package io.tapline.lab.papers;

import io.tapline.filter.FilterSpec;
import io.tapline.filter.Rule;
import io.tapline.filter.fixed.SteadyState;
import java.util.Arrays;

/**
 * One of Hill and Williamson's three rules.
 *
 * @param label its name in tables
 * @param rule the rule
 * @param room EG's U over the sum of the target's sizes
 */
record RuleUnderTest(String label, Rule rule, double room) {
  static final RuleUnderTest GD = new RuleUnderTest("GD", Rule.GD, 0);
  static final RuleUnderTest EGU = new RuleUnderTest("EGU", Rule.EGU, 0);
  static final RuleUnderTest EG_PAPER = new RuleUnderTest("EG, U = norm1", Rule.EG, 1);
  static final RuleUnderTest EG_ROOMY = new RuleUnderTest("EG, U = 2 norm1", Rule.EG, 2);
  static final RuleUnderTest EG_LOOSE = new RuleUnderTest("EG, U = 10 norm1", Rule.EG, 10);

  static double norm1(double[] target) {
    return Arrays.stream(target).map(Math::abs).sum();
  }

  static double energy(double[] target) {
    return Arrays.stream(target).map(u -> u * u).sum();
  }

  FilterSpec.Gradient spec(double[] target, double learningRate) {
    return FilterSpec.fixedStep(rule, target.length, learningRate, room * norm1(target));
  }

  SteadyState theory(double[] target) {
    return SteadyState.ofWhiteInput(spec(target, 1), target, Identification.INPUT_VARIANCE);
  }

  /** The same with the Jacobian that the paper prints for EG, which assumes U = norm1. */
  SteadyState printedTheory(double[] target) {
    if (rule != Rule.EG) {
      return theory(target);
    }
    double trace = norm1(target) - energy(target) / (room * norm1(target));
    return new SteadyState(Identification.INPUT_VARIANCE * trace);
  }
}
