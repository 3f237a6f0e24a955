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
 * @param time the field that holds the sample's time, or its parts from the largest
 * @param value the fields that hold readings
 * @param x the fields that readings are predicted from
 * @param timeUnit what a numeric time counts
 * @param timeFormat a {@link DateTimeFormatter} pattern for times
 * @param timeZone the zone of times that name none
 * @param missing the numbers that a sensor sends when it has no reading
 * @param decimal the decimal mark in a table
 * @param encoding the character set of a file that has no byte-order mark
 * @param reorder how long keyed samples wait for earlier ones; zero if they do not
 * @param each the list whose entries are the readings
 * @param quality which readings are not to be learned
 * @param kept the fields of {@code output.keep}
 * @param schemas for Avro, Protobuf and JSON Schema
 * @param table the layout of a table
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
    Duration reorder,
    @Nullable String each,
    Quality quality,
    List<String> kept,
    SchemaSettings schemas,
    TableSettings table)
    implements Serializable {

  private static final int TIME_PARTS = 6;

  /** The notations. Only files can be CSV. */
  public enum Format {
    JSON,
    INFLUX,
    BINARY,
    AVRO,
    PROTOBUF,
    SPARKPLUG,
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
    /** Whether the user has said that no field plays this part. */
    public boolean isNone() {
      return !isList && names.getFirst().equals("none");
    }

    private static Fields read(Section input, String key, String standard) {
      List<String> names = input.has(key) ? input.texts(key) : List.of(standard);
      if (names.contains("") || names.stream().distinct().count() < names.size()) {
        throw input.refuse(key, "must name each field once, not " + names);
      }
      boolean isList = input.isList(key);
      return new Fields(names, isList, !isList && names.get(0).equals(standard));
    }
  }

  /**
   * The field that says whether a reading can be trusted.
   *
   * @param field its name
   * @param good what it may hold; if this is empty, anything that does not start with "bad"
   */
  public record Quality(String field, List<String> good) implements Serializable {
    private static Quality read(Section quality) {
      String field = quality.text("field").orElse("quality");
      List<String> good = quality.texts("good");
      if (good.isEmpty() && !field.equals("quality") && !field.equals("none")) {
        throw quality.refuse("good", "must list what a good reading has, such as [192, Good]");
      }
      return new Quality(field, good);
    }
  }

  static InputSettings read(Section input, List<String> kept) {
    Format format = input.choice("format", Format.class).orElse(null);
    String each = input.text("each").orElse(null);
    if (each != null
        && (format == Format.INFLUX || format == Format.BINARY || format == Format.SPARKPLUG)) {
      throw input.refuse("each", "is for input.format: json, avro or protobuf");
    }
    if (input.texts("time").size() > TIME_PARTS) {
      throw input.refuse("time", "has at most these parts: year, month, day, hour, minute, second");
    }
    String pattern = input.text("time-format").orElse(null);
    if (pattern != null) {
      checkPattern(input, pattern);
    }
    String encoding = input.text("encoding").orElse("UTF-8");
    return new InputSettings(
        format,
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
        input.duration("reorder").orElse(Duration.ZERO),
        each,
        Quality.read(input.section("quality")),
        kept,
        SchemaSettings.read(input, format),
        TableSettings.read(input));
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
