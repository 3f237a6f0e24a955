package io.tapline.config;

import io.tapline.channel.Model;
import io.tapline.channel.Sample;
import io.tapline.filter.FilterSpec;
import io.tapline.filter.FilterSpec.Alpha;
import io.tapline.filter.FilterSpec.Nlms;
import io.tapline.filter.FilterSpec.Rls;
import io.tapline.filter.Rule;
import io.tapline.filter.Shape;
import java.util.List;

/** Reads and checks a {@code model} section. */
final class ModelReader {
  private static final int MAX_MSE_WINDOW = 1_000_000;
  private static final String POSITIVE = "a positive number";
  private static final List<String> FIXED_STEP_KEYS =
      List.of("u", "alpha", "decay", "leak", "weights");

  private ModelReader() {}

  /**
   * Reads one model.
   *
   * @param own the keys written for this model
   * @param all those and the keys it inherits, which need not all apply
   */
  static Model read(Section own, Section all) {
    List<Double> weights = all.numbers("weights");
    int defaultTaps = weights.isEmpty() ? FilterSpec.DEFAULT_TAPS : weights.size();
    Rule rule = all.choice("rule", Rule.class).orElse(Rule.AUTO);
    double learningRate = all.number("eta", 0, v -> v > 0, POSITIVE);
    FilterSpec spec =
        new FilterSpec(
            rule,
            all.integer("taps", defaultTaps, 1, FilterSpec.MAX_TAPS),
            rule.takesLearningRate() ? learningRate : 0,
            all.number("u", 0, v -> v > 0 && Sample.isUsable(v), POSITIVE),
            alpha(all),
            all.number("decay", 0, v -> v > 0, POSITIVE),
            all.number("leak", 0, v -> v >= 0 && v < 1, "at least 0 and below 1"),
            new Nlms(
                all.number("mu", Nlms.DEFAULT.mu(), v -> v > 0 && v < 2, "above 0 and below 2"),
                all.number("epsilon", Nlms.DEFAULT.epsilon(), v -> v >= 0, "at least 0")),
            new Rls(
                all.number(
                    "forgetting",
                    Rls.DEFAULT.forgetting(),
                    v -> v > 0 && v <= 1,
                    "above 0 and at most 1"),
                all.number("delta", Rls.DEFAULT.delta(), v -> v > 0, POSITIVE)),
            FilterSpec.fixedStep(rule, 1, learningRate, 0).selfTuning() ? List.of() : weights);
    Model model =
        new Model(
            spec,
            all.integer("mse-window", Model.DEFAULT.mseWindow(), 1, MAX_MSE_WINDOW),
            all.number("sensitivity", Model.DEFAULT.sensitivity(), v -> v > 0, POSITIVE));
    all.refuseUnknownKeys();
    checkKeysApply(own, spec);
    checkSizes(own, spec);
    return model;
  }

  private static Alpha alpha(Section model) {
    List<Double> a = model.numbers("alpha");
    if (a.isEmpty()) {
      return Alpha.DEFAULT;
    }
    if (a.size() != 3
        || !(a.get(0) < 1 && a.get(0) > a.get(1) + a.get(2) && a.get(1) > 0 && a.get(2) > 0)) {
      throw model.refuse("alpha", "must be [a1, a2, a3], all positive, with 1 > a1 > a2 + a3");
    }
    return new Alpha(a.get(0), a.get(1), a.get(2));
  }

  private static void checkKeysApply(Section own, FilterSpec spec) {
    Rule rule = spec.rule();
    if (own.has("eta") && !rule.takesLearningRate()) {
      throw own.refuse(
          "eta",
          "does not apply to "
              + rule.label()
              + "; set rule to gd, egu, eg, two-step or two-step-eg, or leave eta out");
    }
    if (spec.selfTuning()) {
      for (String key : FIXED_STEP_KEYS) {
        if (own.has(key)) {
          throw own.refuse(key, "needs a rule with eta; without eta the filter tunes itself");
        }
      }
    } else if (rule.hasTotalWeight() && spec.totalWeight() == 0) {
      throw own.refuse(
          "u",
          "is needed by " + rule.label() + " with eta: about twice the sum of the weights' sizes");
    }
  }

  private static void checkSizes(Section own, FilterSpec spec) {
    spec.objectionTo(Shape.OWN_PAST)
        .ifPresent(
            objection -> {
              throw own.refuse("taps", "cannot be " + spec.taps() + ": " + objection);
            });
    double norm = spec.weights().stream().mapToDouble(Math::abs).sum();
    if (!Sample.isUsable(norm) || spec.weights().size() > FilterSpec.MAX_TAPS) {
      throw own.refuse(
          "weights", "must be at most " + FilterSpec.MAX_TAPS + " numbers, below 1e100 in size");
    }
    if (spec.rule().hasTotalWeight() && !spec.weights().isEmpty() && norm >= spec.totalWeight()) {
      throw own.refuse("u", "must be above " + norm + ", the sum of the starting weights' sizes");
    }
  }
}
