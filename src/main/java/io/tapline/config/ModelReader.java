package io.tapline.config;

import io.tapline.channel.Model;
import io.tapline.filter.BadParameter;
import io.tapline.filter.FilterSpec;
import io.tapline.filter.FilterSpec.Alpha;
import io.tapline.filter.FilterSpec.Gradient;
import io.tapline.filter.FilterSpec.Nlms;
import io.tapline.filter.FilterSpec.OwnPast;
import io.tapline.filter.FilterSpec.Rls;
import io.tapline.filter.FilterSpec.Weights;
import io.tapline.filter.Rule;
import io.tapline.filter.Shape;
import io.tapline.forecast.ForecastSpec;
import io.tapline.forecast.Span;
import java.time.Duration;
import java.time.ZoneId;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Reads a {@code model} section. The records that it fills check the ranges. */
final class ModelReader {
  /** The keys that only some rules read. */
  private static final List<String> PARAMETERS =
      List.of(
          "eta",
          "u",
          "alpha",
          "decay",
          "mu",
          "epsilon",
          "forgetting",
          "delta",
          "leak",
          "weights",
          "own-past",
          "seasons");

  private final Section keys;
  private final Set<String> unread = new LinkedHashSet<>(PARAMETERS);

  private ModelReader(Section keys) {
    this.keys = keys;
  }

  /**
   * Reads one model.
   *
   * @param own the keys written for this model
   * @param all those and the keys it inherits, which need not all apply
   * @param zone whose wall clock the seasons follow
   */
  static Model read(Section own, Section all, ZoneId zone) {
    PARAMETERS.forEach(all::has);
    Rule rule = all.choice("rule", Rule.class).orElse(Rule.AUTO);
    int given = all.numbers("weights").size();
    int taps =
        all.integer("taps", given == 0 ? FilterSpec.DEFAULT_TAPS : given, 1, FilterSpec.MAX_TAPS);
    int window = all.integer("mse-window", Model.DEFAULT.mseWindow(), 1, Integer.MAX_VALUE);
    ModelReader reader = new ModelReader(all);
    double sensitivity = reader.number("sensitivity", Model.DEFAULT.sensitivity());
    double coverage = reader.number("coverage", Model.DEFAULT.coverage());
    Optional<Span> horizon = all.span("forecast.horizon");
    Optional<Span> every = all.span("forecast.every");
    Duration silentAfter = all.duration("silent-after").orElse(Duration.ZERO);
    all.refuseUnknownKeys();
    try {
      FilterSpec spec = reader.filter(rule, taps);
      ForecastSpec forecast = horizon.map(span -> forecast(span, every)).orElse(null);
      BadParameter.require(
          forecast != null || !own.has("forecast.every"),
          "forecast.every",
          "needs forecast.horizon");
      boolean seasons = (rule != Rule.AUTO && forecast == null) || reader.flag("seasons");
      for (String key : reader.unread) {
        if (own.has(key)) {
          throw own.refuse(key, whyIgnored(key, spec));
        }
      }
      Optional<String> problem = spec.whyIncompatible(Shape.OWN_PAST);
      BadParameter.require(
          problem.isEmpty(), "taps", "cannot be " + taps + ": " + problem.orElse(""));
      return new Model(spec, window, sensitivity, coverage, seasons, zone, forecast, silentAfter);
    } catch (BadParameter e) {
      throw own.refuse(e);
    }
  }

  private FilterSpec filter(Rule rule, int taps) {
    if (rule == Rule.NLMS) {
      return new Nlms(
          taps, number("mu", Nlms.DEFAULT_MU), number("epsilon", Nlms.DEFAULT_EPSILON), weights());
    }
    if (rule == Rule.RLS) {
      double forgetting = number("forgetting", Rls.DEFAULT_FORGETTING);
      return new Rls(taps, forgetting, number("delta", Rls.DEFAULT_DELTA), weights());
    }
    if (rule == Rule.AUTO || !keys.has("eta")) {
      return new FilterSpec.SelfTuning(rule, taps, ownPast());
    }
    double totalWeight = rule.hasTotalWeight() ? number("u", 0) : 0;
    Alpha alpha = rule.hasMomentum() && keys.has("alpha") ? alpha() : Alpha.DEFAULT;
    return new Gradient(
        rule, taps, number("eta", 0), totalWeight, alpha, number("decay", 0), weights());
  }

  private static ForecastSpec forecast(Span horizon, Optional<Span> every) {
    return every
        .map(span -> new ForecastSpec(horizon, span))
        .orElseGet(() -> ForecastSpec.of(horizon));
  }

  private OwnPast ownPast() {
    if (!keys.has("own-past")) {
      return OwnPast.UNLESS_REFERENCE;
    }
    return flag("own-past") ? OwnPast.ALWAYS : OwnPast.NEVER;
  }

  /** True if it is absent. */
  private boolean flag(String key) {
    unread.remove(key);
    return keys.flag(key, true);
  }

  private Alpha alpha() {
    List<Double> a = numbers("alpha");
    BadParameter.require(a.size() == 3, "alpha", "must be three numbers");
    return new Alpha(a.get(0), a.get(1), a.get(2));
  }

  private Weights weights() {
    return new Weights(numbers("weights"), number("leak", 0));
  }

  private double number(String key, double fallback) {
    unread.remove(key);
    return keys.number(key, fallback, any -> true, "a number");
  }

  private List<Double> numbers(String key) {
    unread.remove(key);
    return keys.numbers(key);
  }

  private static String whyIgnored(String key, FilterSpec spec) {
    String rule = spec.rule().label();
    if (key.equals("eta")) {
      return "does not apply to "
          + rule
          + "; set rule to gd, egu, eg, two-step or two-step-eg, or leave eta out";
    }
    if (key.equals("seasons")) {
      return "applies only to auto and to forecasts, not to " + rule + "; leave it out";
    }
    return spec.selfTuning() && spec.rule() != Rule.AUTO
        ? "does not apply to " + rule + " without eta, which tunes itself"
        : "does not apply to " + rule + "; leave it out, or choose its rule";
  }
}
