package io.tapline.filter;

import java.io.Serializable;
import java.util.List;
import java.util.Optional;

/**
 * A rule and its parameters. Each rule reads only its own.
 *
 * @param rule the update rule
 * @param taps the length of the delay line; given regressors bring their own length
 * @param learningRate the papers' eta, half the usual LMS step; 0 lets the rule tune itself
 * @param totalWeight EG's U
 * @param alpha the two-step rule's constants
 * @param decay b in the shrinking step eta b / (b + n); 0 keeps the step constant
 * @param leak the fraction by which z shrinks at each step
 * @param nlms the parameters of NLMS
 * @param rls the parameters of RLS
 * @param weights the starting weights, newest tap first; empty for zeros
 */
public record FilterSpec(
    Rule rule,
    int taps,
    double learningRate,
    double totalWeight,
    Alpha alpha,
    double decay,
    double leak,
    Nlms nlms,
    Rls rls,
    List<Double> weights)
    implements Serializable {

  public static final int DEFAULT_TAPS = 16;
  public static final int MAX_TAPS = 16_384;

  /** RLS needs time and state quadratic in its inputs: half a megabyte a channel at this size. */
  public static final int MAX_RLS_INPUTS = 256;

  /** Fritzsch's alpha 1 to 3, in that order (equation 2.2). */
  public record Alpha(double fade, double reward, double drift) implements Serializable {
    public static final Alpha DEFAULT = new Alpha(0.02, 0.01, 0.009);
  }

  /** The step is mu e x / (epsilon + x.x). */
  public record Nlms(double mu, double epsilon) implements Serializable {
    public static final Nlms DEFAULT = new Nlms(0.1, 1e-3);
  }

  /** P starts as I / delta, and old samples fade by {@code forgetting} at each step. */
  public record Rls(double forgetting, double delta) implements Serializable {
    public static final Rls DEFAULT = new Rls(0.999, 0.01);
  }

  public FilterSpec {
    weights = List.copyOf(weights);
  }

  /** A rule at its defaults, which for the papers' rules means self-tuning. */
  public static FilterSpec of(Rule rule, int taps) {
    return fixedStep(rule, taps, 0, 0);
  }

  /** One of the papers' rules with a constant step. */
  public static FilterSpec fixedStep(Rule rule, int taps, double learningRate, double totalWeight) {
    return new FilterSpec(
        rule,
        taps,
        learningRate,
        totalWeight,
        Alpha.DEFAULT,
        0,
        0,
        Nlms.DEFAULT,
        Rls.DEFAULT,
        List.of());
  }

  /** Whether the filter scales its inputs and chooses its steps by itself. */
  public boolean selfTuning() {
    return rule == Rule.AUTO || (rule.takesLearningRate() && learningRate == 0);
  }

  /** Whether what a filter learned under {@code earlier} still applies under these settings. */
  public boolean continues(FilterSpec earlier, Shape shape) {
    return rule == earlier.rule
        && selfTuning() == earlier.selfTuning()
        && (taps == earlier.taps || (shape.kind() == Shape.Kind.REGRESSORS && !selfTuning()));
  }

  /** Why this filter cannot take samples of that shape, if it cannot. */
  public Optional<String> objectionTo(Shape shape) {
    int inputs = shape.inputs(taps);
    if (rule == Rule.RLS && inputs > MAX_RLS_INPUTS) {
      return Optional.of(
          "rls takes at most " + MAX_RLS_INPUTS + " inputs, not " + inputs + "; use nlms or auto");
    }
    if (!weights.isEmpty() && weights.size() != inputs) {
      return Optional.of(
          "model.weights has " + weights.size() + " entries for " + inputs + " inputs");
    }
    return Optional.empty();
  }
}
