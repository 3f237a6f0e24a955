package io.tapline.config;

import java.io.Serializable;
import java.nio.charset.Charset;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The {@code input} section: how records become samples. Null stands for a value that is worked out
 * from the input.
 *
 * @param format what the records are written in
 * @param channel the fields that name the channel
 * @param time the field that holds the sample's time
 * @param value the fields that hold readings
 * @param x the fields that readings are predicted from
 * @param timeUnit what a numeric time counts
 * @param timeFormat a {@link DateTimeFormatter} pattern for times
 * @param timeZone the zone of times that name none
 * @param missing the numbers that a sensor sends when it has no reading
 * @param decimal the decimal mark in a table
 * @param encoding the character set of a file that has no byte-order mark
 * @param reorder how long keyed samples wait for earlier ones; zero if they do not
 */
public record InputSettings(
    @Nullable Format format,
    Fields channel,
    Fields time,
    Fields value,
    Fields x,
    @Nullable Unit timeUnit,
    @Nullable String timeFormat,
    ZoneId timeZone,
    List<Double> missing,
    @Nullable Decimal decimal,
    String encoding,
    Duration reorder)
    implements Serializable {

  /** The notations. Only files can be CSV. */
  public enum Format {
    JSON,
    INFLUX,
    BINARY,
    CSV
  }

  /** The units of a numeric time. */
  public enum Unit {
    S,
    MS,
    US,
    NS,
    /** As spreadsheets count: from 30 December 1899, in the local zone. */
    DAYS
  }

  /** The decimal marks. */
  public enum Decimal {
    POINT,
    COMMA
  }

  /**
   * The fields or columns that play one part in a sample.
   *
   * @param names at least one
   * @param isList whether they were written as a list, even of one
   * @param isDefault whether the name is the standard one, which a record may do without
   */
  public record Fields(List<String> names, boolean isList, boolean isDefault)
      implements Serializable {
    private static Fields read(Section input, String key, String standard) {
      List<String> names = input.has(key) ? input.texts(key) : List.of(standard);
      if (names.contains("") || names.stream().distinct().count() < names.size()) {
        throw input.refuse(key, "must name each field once, not " + names);
      }
      boolean isList = input.isList(key);
      return new Fields(names, isList, !isList && names.get(0).equals(standard));
    }
  }

  static InputSettings read(Section input) {
    if (input.isList("time")) {
      throw input.refuse("time", "must be a single field, not a list");
    }
    String pattern = input.text("time-format").orElse(null);
    if (pattern != null) {
      checkPattern(input, pattern);
    }
    String encoding = input.text("encoding").orElse("UTF-8");
    return new InputSettings(
        input.choice("format", Format.class).orElse(null),
        Fields.read(input, "channel", "channel"),
        Fields.read(input, "time", "ts"),
        Fields.read(input, "value", "value"),
        Fields.read(input, "x", "x"),
        input.choice("time-unit", Unit.class).orElse(null),
        pattern,
        readZone(input),
        input.numbers("missing"),
        input.choice("decimal", Decimal.class).orElse(null),
        parse(input, "encoding", encoding, Charset::forName, "a name such as windows-1252").name(),
        input.duration("reorder").orElse(Duration.ZERO));
  }

  static ZoneId readZone(Section input) {
    String zone = input.text("time-zone").orElse("Z");
    return parse(input, "time-zone", zone, ZoneId::of, "a zone such as Europe/Berlin or +02:00");
  }

  private static void checkPattern(Section input, String pattern) {
    String wanted = "a Java date pattern such as \"dd/MM/yyyy HH:mm:ss\"";
    parse(input, "time-format", pattern, DateTimeFormatter::ofPattern, wanted);
    // Java takes strftime's patterns, and YYYY-MM-DD, but means something else by them.
    String letters = pattern.replaceAll("'[^']*'", "");
    if (letters.contains("%")
        || letters.contains("Y")
        || (letters.contains("D") && letters.contains("M"))) {
      throw input.refuse("time-format", "must be " + wanted + ", not " + pattern);
    }
  }

  private static <T> T parse(
      Section input, String key, String text, Function<String, T> parser, String wanted) {
    try {
      return parser.apply(text);
    } catch (IllegalArgumentException | DateTimeException e) {
      throw input.refuse(key, "must be " + wanted + ", not " + text);
    }
  }
}
