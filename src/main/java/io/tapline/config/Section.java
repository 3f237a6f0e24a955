package io.tapline.config;

import io.tapline.filter.BadParameter;
import io.tapline.forecast.Span;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.DoublePredicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Typed access to the settings under one key. It notes each key asked for, to refuse the rest. */
final class Section {
  private static final Pattern VARIABLE = Pattern.compile("\\$\\{(\\w+)}");
  private static final Pattern DECIMAL =
      Pattern.compile("[-+]?(\\d+\\.?\\d*|\\.\\d+)([eE][-+]?\\d+)?");

  private final Map<String, Object> values;

  /** Null where {@code ${...}} is mere text. */
  private final @Nullable Map<String, String> environment;

  private final Set<String> known;
  private final String prefix;

  Section(Map<String, Object> values, @Nullable Map<String, String> environment) {
    this(values, environment, new LinkedHashSet<>(), "");
  }

  private Section(
      Map<String, Object> values,
      @Nullable Map<String, String> environment,
      Set<String> known,
      String prefix) {
    this.values = values;
    this.environment = environment;
    this.known = known;
    this.prefix = prefix;
  }

  /** A section of that name whose text is taken as it stands, since it may come from a topic. */
  static Section literal(String name, Map<String, Object> entries) {
    Map<String, Object> values = new LinkedHashMap<>();
    entries.forEach((key, value) -> values.put(name + "." + key, value));
    return new Section(values, null).section(name);
  }

  /** This section's entries, with the environment's variables filled in. */
  Map<String, Object> expanded() {
    Map<String, Object> entries = entries();
    entries.replaceAll((key, value) ->
        switch (value) {
          case String text -> expanded(text);
          case List<?> list -> list.stream().map(item -> expanded(item.toString())).toList();
          default -> value;
        });
    return entries;
  }

  /** A key that the model's rule does not read may name a variable that is not set. */
  private String expanded(String text) {
    try {
      return expand("", text);
    } catch (SettingsException _) {
      return text;
    }
  }

  Section section(String key) {
    return new Section(values, environment, known, prefix + key + ".");
  }

  /** The mappings in a list, each of which refuses its own unknown keys. */
  List<Section> items(String key) {
    List<Section> items = new ArrayList<>();
    for (Object item : list(key)) {
      if (!(item instanceof Map<?, ?>)) {
        throw refuse(key, "must be a list of mappings");
      }
      String name = prefix + key + "[" + items.size() + "]";
      Yaml yaml = new Yaml();
      yaml.add(name, item);
      items.add(new Section(yaml.values(), environment).section(name));
    }
    return items;
  }

  /** This section with the keys it lacks taken from another. */
  Section over(Section base) {
    Map<String, Object> merged = new LinkedHashMap<>();
    base.entries().forEach((key, value) -> merged.put(prefix + key, value));
    merged.putAll(values);
    return new Section(merged, environment, known, prefix);
  }

  boolean has(String key) {
    return !list(key).isEmpty();
  }

  /** Whether the value was written as a list, even one of a single entry. */
  boolean isList(String key) {
    return has(key) && values.get(prefix + key) instanceof List<?>;
  }

  Optional<String> text(String key) {
    if (isList(key)) {
      throw refuse(key, "must be a single value, not a list");
    }
    return texts(key).stream().findFirst();
  }

  /** A list of texts; a single text counts as a list of one. */
  List<String> texts(String key) {
    List<String> texts = new ArrayList<>();
    for (Object item : list(key)) {
      if (!(item instanceof String text)) {
        throw refuse(key, "must be a value or a flat list of values; put one that has { in quotes");
      }
      texts.add(expand(key, text));
    }
    return List.copyOf(texts);
  }

  /** Free-form keys, which someone else checks. */
  Map<String, String> properties(String key) {
    known.add(prefix + key);
    if (has(key)) {
      throw refuse(key, "must be a mapping");
    }
    Section section = section(key);
    Map<String, String> properties = new LinkedHashMap<>();
    for (String name : section.entries().keySet()) {
      properties.put(name, String.join(",", section.texts(name)));
    }
    return properties;
  }

  int integer(String key, int fallback, int min, int max) {
    String wanted = "a whole number from " + min + " to " + max;
    return (int) number(key, fallback, v -> v >= min && v <= max && v == Math.rint(v), wanted);
  }

  double number(String key, double fallback, DoublePredicate valid, String wanted) {
    return text(key).map(text -> toNumber(key, text, valid, wanted)).orElse(fallback);
  }

  List<Double> numbers(String key) {
    return texts(key).stream().map(text -> toNumber(key, text, v -> true, "numbers")).toList();
  }

  boolean flag(String key) {
    return flag(key, false);
  }

  boolean flag(String key, boolean fallback) {
    String text = text(key).orElse(Boolean.toString(fallback));
    if (!text.equalsIgnoreCase("true") && !text.equalsIgnoreCase("false")) {
      throw refuse(key, "must be true or false, not " + text);
    }
    return Boolean.parseBoolean(text);
  }

  Optional<Duration> duration(String key) {
    return text(key).map(text -> toDuration(key, text));
  }

  /** A time with its unit, or a count of samples. */
  Optional<Span> span(String key) {
    return text(key)
        .map(text -> {
          if (Durations.parse(text).isPresent()) {
            return Span.of(toDuration(key, text));
          }
          String wanted = "a time such as 24h, or a count of samples";
          return Span.ofSamples((long) toNumber(key, text, v -> v == Math.rint(v), wanted));
        });
  }

  /** One of an enum's constants, written in lower case with hyphens. */
  <E extends Enum<E>> Optional<E> choice(String key, Class<E> type) {
    List<String> labels =
        Arrays.stream(type.getEnumConstants())
            .map(constant -> constant.name().toLowerCase(Locale.ROOT).replace('_', '-'))
            .toList();
    return text(key)
        .map(text -> {
          int index = labels.indexOf(text.toLowerCase(Locale.ROOT));
          if (index < 0) {
            throw refuse(
                key,
                "cannot be %s; did you mean %s? It is one of %s"
                    .formatted(text, Spelling.nearest(text, labels), String.join(", ", labels)));
          }
          return type.getEnumConstants()[index];
        });
  }

  /** An error whose message is the full key followed by the complaint. */
  SettingsException refuse(String key, String complaint) {
    return new SettingsException(prefix + key + " " + complaint);
  }

  SettingsException refuse(BadParameter parameter) {
    return new SettingsException(prefix + parameter.getMessage());
  }

  /** The full keys asked for so far. */
  Set<String> knownKeys() {
    return Set.copyOf(known);
  }

  /** Refuses the first key of this section that nobody has asked for. */
  void refuseUnknownKeys() {
    for (String name : entries().keySet()) {
      String key = prefix + name;
      if (known.contains(key)) {
        continue;
      }
      Optional<String> inside = known.stream().filter(k -> k.startsWith(key + ".")).findFirst();
      if (inside.isEmpty()) {
        throw new SettingsException(
            "unknown setting " + key + "; did you mean " + Spelling.nearest(key, known) + "?");
      }
      if (!List.of().equals(values.get(key))) {
        throw new SettingsException(key + " must be a mapping, with keys such as " + inside.get());
      }
    }
  }

  private Map<String, Object> entries() {
    Map<String, Object> entries = new LinkedHashMap<>();
    values.forEach((key, value) -> {
      if (key.startsWith(prefix)) {
        entries.put(key.substring(prefix.length()), value);
      }
    });
    return entries;
  }

  private List<?> list(String key) {
    known.add(prefix + key);
    Object value = values.getOrDefault(prefix + key, List.of());
    return value instanceof List<?> list ? list : List.of(value);
  }

  private String expand(String key, String text) {
    Map<String, String> variables = environment;
    if (variables == null) {
      return text;
    }
    return VARIABLE
        .matcher(text)
        .replaceAll(match -> {
          String value = variables.get(match.group(1));
          if (value == null) {
            throw refuse(key, "needs the environment variable " + match.group(1));
          }
          return Matcher.quoteReplacement(value);
        });
  }

  private double toNumber(String key, String text, DoublePredicate valid, String wanted) {
    double number = DECIMAL.matcher(text).matches() ? Double.parseDouble(text) : Double.NaN;
    if (!Double.isFinite(number) || !valid.test(number)) {
      throw refuse(key, "must be " + wanted + ", not " + text);
    }
    return number;
  }

  private Duration toDuration(String key, String text) {
    return Durations.parse(text)
        .orElseThrow(() -> refuse(key, "must be " + Durations.WANTED + ", not " + text));
  }
}
