package io.tapline.lab.tune;

import io.tapline.channel.Model;
import io.tapline.filter.FilterSpec.OwnPast;
import io.tapline.filter.FilterSpec.SelfTuning;
import io.tapline.filter.Rule;
import io.tapline.forecast.ForecastSpec;
import io.tapline.forecast.Span;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.stream.Collectors;

/** Writes the chosen models as YAML that gives each channel its own and no other's. */
final class SettingsText {
  private SettingsText() {}

  /** Puts channels that share a match pattern on one model, since they cannot have two. */
  static List<Verdict> reconcile(List<Verdict> verdicts) {
    Map<String, List<Verdict>> byPattern =
        verdicts.stream().collect(Collectors.groupingBy(SettingsText::pattern));
    return verdicts.stream()
        .map(verdict -> {
          List<Verdict> alike = byPattern.getOrDefault(pattern(verdict), List.of());
          return alike.size() > 1 ? verdict.sharing(alike.get(0).given()) : verdict;
        })
        .toList();
  }

  /** A lone channel's choice is the model itself, since a file's column may not be its name. */
  static String of(List<Verdict> verdicts) {
    if (verdicts.size() == 1) {
      return "model: " + model(verdicts.get(0)) + "\n";
    }
    // The first match wins, so a pattern must come after the narrower ones that it covers.
    return verdicts.stream()
        .sorted(Comparator.comparingLong(v -> pattern(v).chars().filter(c -> c == '?').count()))
        .map(v -> "  - match: " + quote(pattern(v)) + "\n    model: " + model(v) + "\n")
        .collect(Collectors.joining("", "model: {rule: auto}\nchannels:\n", ""));
  }

  /** A double-quoted YAML scalar on one line, with nothing in it that a terminal would act on. */
  static String quote(String text) {
    return text.codePoints()
        .mapToObj(SettingsText::escape)
        .collect(Collectors.joining("", "\"", "\""));
  }

  private static String escape(int c) {
    if (c == '"' || c == '\\') {
      return "\\" + (char) c;
    }
    if (!Character.isBmpCodePoint(c)) {
      return "\\U%08x".formatted(c);
    }
    boolean plain = (c >= ' ' && c <= '~') || Character.isLetterOrDigit(c) || c == '°';
    return plain ? Character.toString(c) : "\\u%04x".formatted(c);
  }

  /**
   * A pattern has no escapes, so ? stands in for whatever the settings would not read as itself: a
   * wildcard, the brace of a variable, or a word for null.
   */
  private static String pattern(Verdict verdict) {
    return verdict.series().channel.replaceAll("[*{]|\\A(~|n(?=ull\\z))", "?");
  }

  private static String model(Verdict verdict) {
    Model model = verdict.model();
    StringJoiner keys = new StringJoiner(", ", "{", "}");
    keys.add("rule: " + model.filter().rule().label()).add("taps: " + model.filter().taps());
    if (!verdict.choice().parameters().isEmpty()) {
      keys.add(verdict.choice().parameters());
    }
    addGiven(model, keys);
    return keys.toString();
  }

  /** The user's own settings, where they are not the defaults and still apply. */
  private static void addGiven(Model model, StringJoiner keys) {
    if (model.mseWindow() != Model.DEFAULT.mseWindow()) {
      keys.add("mse-window: " + model.mseWindow());
    }
    if (model.sensitivity() != Model.DEFAULT.sensitivity()) {
      keys.add("sensitivity: " + model.sensitivity());
    }
    if (model.coverage() != Model.DEFAULT.coverage()) {
      keys.add("coverage: " + model.coverage());
    }
    if (!model.silentAfter().isZero()) {
      keys.add("silent-after: " + Span.of(model.silentAfter()));
    }
    if (model.filter() instanceof SelfTuning spec && spec.ownPast() != OwnPast.UNLESS_REFERENCE) {
      keys.add("own-past: " + (spec.ownPast() == OwnPast.ALWAYS));
    }
    ForecastSpec forecast = model.forecast();
    if (!model.seasons() && (forecast != null || model.filter().rule() == Rule.AUTO)) {
      keys.add("seasons: false");
    }
    if (forecast != null) {
      keys.add(
          "forecast: {horizon: %s, every: %s}".formatted(forecast.horizon(), forecast.every()));
    }
  }
}
