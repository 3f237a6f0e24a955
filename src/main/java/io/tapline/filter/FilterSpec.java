package io.tapline.filter;

import static io.tapline.filter.BadParameter.require;

import java.io.Serializable;
import java.util.List;
import java.util.Optional;

/**
 * A rule and its parameters. Each record refuses a value out of range with {@link BadParameter}.
 */
public sealed interface FilterSpec extends Serializable {
  int DEFAULT_TAPS = 16;
  int MAX_TAPS = 16_384;

  /** RLS needs time and state quadratic in its inputs: half a megabyte a channel at this size. */
  int MAX_RLS_INPUTS = 256;

  /** The update rule. */
  Rule rule();

  /** The length of the delay line. Given regressors bring their own length. */
  int taps();

  /** A rule at its defaults, which for the papers' rules means self-tuning. */
  static FilterSpec of(Rule rule, int taps) {
    return switch (rule) {
      case NLMS -> new Nlms(taps, Nlms.DEFAULT_MU, Nlms.DEFAULT_EPSILON, Weights.ZERO);
      case RLS -> new Rls(taps, Rls.DEFAULT_FORGETTING, Rls.DEFAULT_DELTA, Weights.ZERO);
      default -> new SelfTuning(rule, taps, OwnPast.UNLESS_REFERENCE);
    };
  }

  /** One of the papers' rules with a constant step. */
  static Gradient fixedStep(Rule rule, int taps, double learningRate, double totalWeight) {
    return new Gradient(rule, taps, learningRate, totalWeight, Alpha.DEFAULT, 0, Weights.ZERO);
  }

  /** Whether the filter scales its inputs and chooses its steps by itself. */
  default boolean selfTuning() {
    return this instanceof SelfTuning;
  }

  /** Whether samples of that shape are predicted from the channel's own past. */
  default boolean usesOwnPast(Shape shape) {
    return shape.kind() == Shape.Kind.OWN_PAST;
  }

  /** Whether what a filter learned under {@code earlier} still applies under these settings. */
  default boolean continues(FilterSpec earlier, Shape shape) {
    return rule() == earlier.rule()
        && selfTuning() == earlier.selfTuning()
        && (taps() == earlier.taps() || (shape.kind() == Shape.Kind.REGRESSORS && !selfTuning()));
  }

  /** Why this filter cannot take samples of that shape, if it cannot. */
  default Optional<String> whyIncompatible(Shape shape) {
    int inputs = shape.inputs(taps());
    if (rule() == Rule.RLS && inputs > MAX_RLS_INPUTS) {
      return Optional.of(
          "rls takes at most " + MAX_RLS_INPUTS + " inputs, not " + inputs + "; use nlms or auto");
    }
    int given = this instanceof Fixed fixed ? fixed.weights().start().size() : 0;
    return given == 0 || given == inputs
        ? Optional.empty()
        : Optional.of("model.weights has " + given + " entries for " + inputs + " inputs");
  }

  /** {@code auto}, or one of the papers' rules with no eta. */
  record SelfTuning(Rule rule, int taps, OwnPast ownPast) implements FilterSpec {
    public SelfTuning {
      require(
          rule == Rule.AUTO || rule.takesLearningRate(),
          "rule",
          "must be one that can tune itself");
      requireTaps(taps);
    }

    @Override
    public boolean usesOwnPast(Shape shape) {
      return switch (shape.kind()) {
        case OWN_PAST -> true;
        case REFERENCE -> ownPast == OwnPast.ALWAYS;
        case REGRESSORS -> ownPast != OwnPast.NEVER;
      };
    }
  }

  /** Whether a self-tuning filter uses the channel's own past beside an x. */
  enum OwnPast {
    /**
     * The default, since what a reference does not explain is usually the signal that is wanted.
     */
    UNLESS_REFERENCE,
    ALWAYS,
    NEVER
  }

  /** A textbook recurrence on raw values. */
  sealed interface Fixed extends FilterSpec {
    Weights weights();
  }

  /**
   * One of the papers' rules, exactly.
   *
   * @param learningRate the papers' eta, half the usual LMS step
   * @param totalWeight EG's U, which the other rules do not read
   * @param decay b in the shrinking step eta b / (b + n); 0 keeps the step constant
   */
  record Gradient(
      Rule rule,
      int taps,
      double learningRate,
      double totalWeight,
      Alpha alpha,
      double decay,
      Weights weights)
      implements Fixed {
    public Gradient {
      require(rule.takesLearningRate(), "rule", "must be one that takes eta");
      requireTaps(taps);
      require(isPositive(learningRate), "eta", "must be a positive number");
      require(decay == 0 || isPositive(decay), "decay", "must be a positive number");
      if (rule.hasTotalWeight()) {
        require(
            totalWeight != 0,
            "u",
            "is needed by "
                + rule.label()
                + " with eta: about twice the sum of the weights' sizes");
        require(
            isPositive(totalWeight) && totalWeight <= Weights.MAX_SIZE,
            "u",
            "must be a positive number");
        require(
            totalWeight > weights.norm(),
            "u",
            "must be above " + weights.norm() + ", the sum of the starting weights' sizes");
      }
    }
  }

  /** Normalised LMS, whose step is mu e x / (epsilon + x.x). */
  record Nlms(int taps, double mu, double epsilon, Weights weights) implements Fixed {
    public static final double DEFAULT_MU = 0.1;
    public static final double DEFAULT_EPSILON = 1e-3;

    public Nlms {
      requireTaps(taps);
      require(mu > 0 && mu < 2, "mu", "must be above 0 and below 2");
      require(epsilon == 0 || isPositive(epsilon), "epsilon", "must be at least 0");
    }

    @Override
    public Rule rule() {
      return Rule.NLMS;
    }
  }

  /** Recursive least squares. P starts as I / delta, and old samples fade by {@code forgetting}. */
  record Rls(int taps, double forgetting, double delta, Weights weights) implements Fixed {
    public static final double DEFAULT_FORGETTING = 0.999;
    public static final double DEFAULT_DELTA = 0.01;

    public Rls {
      requireTaps(taps);
      require(forgetting > 0 && forgetting <= 1, "forgetting", "must be above 0 and at most 1");
      require(isPositive(delta), "delta", "must be a positive number");
    }

    @Override
    public Rule rule() {
      return Rule.RLS;
    }
  }

  /**
   * How a fixed-step filter's weights start and fade.
   *
   * @param start newest tap first; empty for zeros
   * @param leak the fraction by which z shrinks at each step
   */
  record Weights(List<Double> start, double leak) implements Serializable {
    public static final Weights ZERO = new Weights(List.of(), 0);
    private static final double MAX_SIZE = 1e100;

    public Weights {
      start = List.copyOf(start);
      require(leak >= 0 && leak < 1, "leak", "must be at least 0 and below 1");
      require(
          start.size() <= MAX_TAPS && norm(start) <= MAX_SIZE,
          "weights",
          "must be at most " + MAX_TAPS + " numbers, below 1e100 in size");
    }

    private double norm() {
      return norm(start);
    }

    private static double norm(List<Double> weights) {
      return weights.stream().mapToDouble(Math::abs).sum();
    }
  }

  /** Fritzsch's alpha 1 to 3, in that order (equation 2.2). */
  record Alpha(double fade, double reward, double drift) implements Serializable {
    public static final Alpha DEFAULT = new Alpha(0.02, 0.01, 0.009);

    public Alpha {
      require(
          fade < 1 && fade > reward + drift && reward > 0 && drift > 0,
          "alpha",
          "must be [a1, a2, a3], all positive, with 1 > a1 > a2 + a3");
    }
  }

  private static void requireTaps(int taps) {
    require(taps >= 1 && taps <= MAX_TAPS, "taps", "must be a whole number from 1 to " + MAX_TAPS);
  }

  private static boolean isPositive(double number) {
    return number > 0 && Double.isFinite(number);
  }
}
