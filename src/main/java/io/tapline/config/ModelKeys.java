package io.tapline.config;

import io.tapline.channel.Model;
import io.tapline.filter.FilterSpec;
import io.tapline.filter.FilterSpec.Alpha;
import io.tapline.filter.FilterSpec.OwnPast;
import io.tapline.forecast.ForecastSpec;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Models as keys and values, for a set control's to be laid over. */
public final class ModelKeys {
  private ModelKeys() {}

  /** A control's value as a file's would be: text, or a list of texts. */
  public static Object parse(String text) {
    return text.startsWith("[") && text.endsWith("]")
        ? List.of(text.substring(1, text.length() - 1).split(", *", -1))
        : text;
  }

  /** The keys that {@link ModelReader} would make this model of. */
  static Map<String, Object> of(Model model) {
    Map<String, Object> keys = of(model.filter());
    keys.put("mse-window", model.mseWindow());
    keys.put("sensitivity", model.sensitivity());
    keys.put("coverage", model.coverage());
    keys.put("seasons", model.seasons());
    keys.put(
        "silent-after",
        model.silentAfter().toMillis() / 1000
            + ".%03ds".formatted(model.silentAfter().toMillisPart()));
    ForecastSpec forecast = model.forecast();
    if (forecast != null) {
      keys.put("forecast.horizon", forecast.horizon());
      keys.put("forecast.every", forecast.every());
    }
    keys.replaceAll((_, value) -> parse(value.toString()));
    return keys;
  }

  private static Map<String, Object> of(FilterSpec filter) {
    Map<String, Object> keys = new LinkedHashMap<>();
    keys.put("rule", filter.rule().label());
    keys.put("taps", filter.taps());
    if (filter instanceof FilterSpec.Fixed fixed) {
      keys.put("leak", fixed.weights().leak());
      if (!fixed.weights().start().isEmpty()) {
        keys.put("weights", fixed.weights().start());
      }
    }
    keys.putAll(
        switch (filter) {
          case FilterSpec.SelfTuning(_, _, OwnPast own) ->
              own == OwnPast.UNLESS_REFERENCE
                  ? Map.of()
                  : Map.of("own-past", own == OwnPast.ALWAYS);
          case FilterSpec.Gradient(_, _, double eta, double u, Alpha a, double decay, _) ->
              Map.of(
                  "eta",
                  eta,
                  "u",
                  u,
                  "alpha",
                  List.of(a.fade(), a.reward(), a.drift()),
                  "decay",
                  decay);
          case FilterSpec.Nlms(_, double mu, double epsilon, _) ->
              Map.of("mu", mu, "epsilon", epsilon);
          case FilterSpec.Rls(_, double forgetting, double delta, _) ->
              Map.of("forgetting", forgetting, "delta", delta);
        });
    return keys;
  }
}
