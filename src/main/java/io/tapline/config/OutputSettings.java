package io.tapline.config;

import java.io.Serializable;
import java.util.Arrays;
import java.util.List;

/**
 * The {@code output} section, but for {@code keep}, which decoders read.
 *
 * @param notation what results, alarms and forecasts are written in
 * @param fields those of a result that are written, in their usual order
 */
public record OutputSettings(Notation notation, List<ResultField> fields) implements Serializable {
  /** JSON, with every field. */
  public static final OutputSettings DEFAULT =
      new OutputSettings(Notation.JSON, List.of(ResultField.values()));

  private static final int MAX_KEPT = 32;

  /** Line protocol has these tags already, or forbids them. */
  private static final List<String> TAKEN_TAGS = List.of("channel", "group", "episode", "time");

  /** The choices of {@code output.format}. */
  public enum Notation {
    JSON,
    INFLUX
  }

  static OutputSettings read(Section output) {
    List<String> labels = DEFAULT.fields.stream().map(ResultField::label).toList();
    List<String> wanted = output.has("fields") ? output.texts("fields") : labels;
    for (String name : wanted) {
      if (!labels.contains(name) && !name.equals("channel") && !name.equals("tags")) {
        throw output.refuse(
            "fields",
            "cannot have %s; did you mean %s? The fields are %s"
                .formatted(name, Spelling.nearest(name, labels), String.join(", ", labels)));
      }
    }
    return new OutputSettings(
        notation(output),
        Arrays.stream(ResultField.values())
            .filter(field -> field.compareTo(ResultField.TS) <= 0 || wanted.contains(field.label()))
            .toList());
  }

  static List<String> readKept(Section output) {
    List<String> kept = output.texts("keep").stream().distinct().toList();
    if (kept.size() > MAX_KEPT || kept.contains("")) {
      throw output.refuse("keep", "must name at most " + MAX_KEPT + " fields");
    }
    if (notation(output) == Notation.INFLUX && kept.stream().anyMatch(TAKEN_TAGS::contains)) {
      throw output.refuse(
          "keep",
          "cannot have one of %s in line protocol; spell it in capitals".formatted(TAKEN_TAGS));
    }
    return kept;
  }

  private static Notation notation(Section output) {
    return output.choice("format", Notation.class).orElse(Notation.JSON);
  }
}
