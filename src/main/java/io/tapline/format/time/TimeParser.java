package io.tapline.format.time;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.tapline.channel.Reject.Reason;
import io.tapline.channel.Sample;
import io.tapline.channel.Timed;
import io.tapline.config.InputSettings;
import io.tapline.config.InputSettings.Unit;
import io.tapline.format.Ascii;
import io.tapline.format.BadRecord;
import io.tapline.format.NumberScanner;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.ResolverStyle;
import java.time.temporal.ChronoField;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.function.IntUnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Turns a sample's time, as a number or as text, into epoch milliseconds, rounding down. */
public final class TimeParser {
  /** The fields and columns that hold the time unless a setting names one; the first wins. */
  public static final List<String> NAMES =
      List.of("ts", "time", "timestamp", "@timestamp", "datetime", "date");

  /** A hundred million days, far from where sums of times could overflow. */
  static final long MAX_MILLIS = 8_640_000_000_000_000L;

  // Within these years, 2000 to 2100, a number's size tells its unit.
  private static final double FIRST_SECOND = 946_684_800;
  private static final double LAST_SECOND = 4_133_980_800.0;

  private static final double SPREADSHEET_DAYS_AT_EPOCH = 25_569;
  private static final double EXACT_INTEGERS = 0x1p53;

  private static final long DAY_MILLIS = 86_400_000;

  /** A repeated hour is settled only by a time that is this near. */
  private static final long NEAR_MILLIS = 7_200_000;

  /** From yyyyMMdd to yyyyMMddHHmmssSSS. */
  private static final Pattern DIGIT_DATE =
      Pattern.compile(
          "((?:19[7-9]|20\\d)\\d(?:0[1-9]|1[0-2])(?:0[1-9]|[12]\\d|3[01]))"
              + "(?:([01]\\d|2[0-4])(?:([0-5]\\d)(?:([0-5]\\d)(\\d{3})?)?)?)?");

  private static final Pattern END_OF_DAY =
      Pattern.compile("(?<=^|[ T_])24(?=:00(?::00(?:[.,]0+)?)?(?![:.,]?\\d))");

  /** How to read a number whose size does not show its unit. */
  public enum Numbers {
    MILLIS,
    /** As line protocol has them. */
    NANOS,
    /** As dates, such as 2026030210. */
    DATES
  }

  private final @Nullable Unit unit;
  private final @Nullable DateTimeFormatter pattern;
  private final ZoneId zone;
  private final DateOrder order;
  private final Numbers kind;
  private final NumberScanner numbers = new NumberScanner();
  private final TimeTrail trail = new TimeTrail();

  public TimeParser(InputSettings settings, @Nullable Unit unit, DateOrder order, Numbers kind) {
    this.unit = unit;
    this.pattern = settings.timeFormat() == null ? null : formatter(settings.timeFormat());
    this.zone = settings.timeZone();
    this.order = order;
    this.kind = kind;
  }

  /** Whether a number is a time from 2000 to 2100, in any unit. */
  public static boolean isEpochSized(double number) {
    return unitBySize(number) != null;
  }

  /** Whether the text is a date in digits alone. */
  public static boolean isDigitDate(String text) {
    return DIGIT_DATE.matcher(text).matches();
  }

  /** Takes the Kafka record's time, which settles an hour that the wall clock repeats. */
  public void expect(long recordTime) {
    trail.expect(recordTime);
  }

  public static long checked(long millis) throws BadRecord {
    if (millis < -MAX_MILLIS || millis > MAX_MILLIS) {
      throw new BadRecord(Reason.BAD_TIME, "the time is too far from 1970; check input.time-unit");
    }
    return millis;
  }

  /** SenML's time, which is always in seconds. */
  public static long ofSeconds(double seconds) throws BadRecord {
    return floorOfMicros(seconds * 1e6);
  }

  /** A block's rate. */
  public static double checkedRate(double rate) throws BadRecord {
    if (!(rate >= 0 && Sample.isUsable(rate))) {
      throw new BadRecord(Reason.BAD_TIME, "rate must be a positive number of samples a second");
    }
    return rate;
  }

  /** A number, and the bytes that it was read from. */
  public long of(double number, byte[] digits, int from, int to) throws BadRecord {
    if (from < to && (pattern != null || mayBeDate(number))) {
      return of(new String(digits, from, to - from, UTF_8));
    }
    return ofNumber(number, i -> digits[from + i], to - from);
  }

  public long of(String written) throws BadRecord {
    String text = written.trim();
    // A first letter rules out the scanner's true and false.
    if (pattern == null && !text.isEmpty() && !Ascii.isLetter(text.charAt(0))) {
      double number = numbers.parse(text, '.');
      Matcher date = mayBeDate(number) ? DIGIT_DATE.matcher(text) : null;
      if (date != null && date.matches()) {
        return ofText(spelledOut(date));
      }
      if (!Double.isNaN(number)) {
        return ofNumber(number, text::charAt, text.length());
      }
    }
    return ofText(text);
  }

  /** A time in parts, from the largest: a year, month, day and so on, or a date and a clock. */
  public long ofParts(List<String> parts) throws BadRecord {
    if (pattern != null || parts.size() < 3) {
      return of(String.join(" ", parts));
    }
    String year = parts.getFirst();
    String century =
        year.length() > 2 ? "" : year.compareTo("70") < 0 || year.length() == 1 ? "20" : "19";
    List<String> clock = new ArrayList<>(parts.subList(3, parts.size()));
    if (clock.size() == 1 && clock.getFirst().length() <= 2) {
      clock.add("00");
    }
    return ofText(
        "%s%s%s-%s-%s %s"
            .formatted(
                century,
                year.length() == 1 ? "0" : "",
                year,
                parts.get(1),
                parts.get(2),
                String.join(":", clock))
            .strip());
  }

  /** A time of day with no date, on the day that puts it nearest to the time before. */
  public long ofClock(String clock) throws BadRecord {
    long expected = trail.expected();
    long time = parse("1970-01-01 " + clock);
    long days = expected == Timed.NO_TIME ? 0 : Math.round((double) (expected - time) / DAY_MILLIS);
    return trail.follow(time + Math.max(0, days) * DAY_MILLIS);
  }

  /** Milliseconds since 1970 by the zone's wall clock. */
  public long ofWallClock(long millis) {
    return trail.follow(
        inRepeatedHour(
            Instant.ofEpochMilli(millis)
                .atZone(ZoneOffset.UTC)
                .withZoneSameLocal(zone)
                .toInstant()
                .toEpochMilli()));
  }

  /** With seconds, a date's digits are no plausible count of any unit. */
  private boolean mayBeDate(double number) {
    return unit == null
        && (kind == Numbers.DATES
            || (kind == Numbers.MILLIS
                && number >= 1.97e13
                && number < 2.1e16
                && !isEpochSized(number)));
  }

  private static String spelledOut(Matcher date) {
    return date.group(1)
        + IntStream.rangeClosed(2, 5)
            .mapToObj(i -> " ::.".charAt(i - 2) + Objects.requireNonNullElse(date.group(i), "00"))
            .collect(Collectors.joining());
  }

  private long ofText(String text) throws BadRecord {
    return trail.follow(parse(text));
  }

  private long parse(String text) throws BadRecord {
    try {
      LenientDateParser date = new LenientDateParser(text, zone);
      long time = checked(pattern == null ? date.millis(order) : date.millis(pattern));
      return date.isLocal() ? inRepeatedHour(time) : time;
    } catch (DateTimeException | ArithmeticException _) {
      Matcher end = END_OF_DAY.matcher(text);
      if (end.find()) {
        return Instant.ofEpochMilli(parse(end.replaceFirst("00")))
            .atZone(zone)
            .plusDays(1)
            .toInstant()
            .toEpochMilli();
      }
      throw LenientDateParser.unreadable(text, pattern != null);
    }
  }

  /** Takes the first of the two instants that a wall clock's time may be. */
  private long inRepeatedHour(long first) {
    long expected = trail.expected();
    if (zone instanceof ZoneOffset
        || expected == Timed.NO_TIME
        || Math.abs(expected - first) > NEAR_MILLIS) {
      return first;
    }
    long second =
        Instant.ofEpochMilli(first)
            .atZone(zone)
            .withLaterOffsetAtOverlap()
            .toInstant()
            .toEpochMilli();
    return Math.abs(second - expected) <= Math.abs(first - expected) ? second : first;
  }

  private long ofNumber(double number, IntUnaryOperator digits, int count) throws BadRecord {
    Unit known = unit == null ? unitBySize(number) : unit;
    return switch (known != null ? known : kind == Numbers.NANOS ? Unit.NS : Unit.MS) {
      case S -> ofSeconds(number);
      case MS -> number == (long) number ? checked((long) number) : floorOfMicros(number * 1e3);
      case US -> floorOfMicros(number);
      case NS -> ofNanos(number, digits, count);
      // A spreadsheet's dates are local, and a day's fraction holds too few digits to round down.
      case DAYS ->
          ofWallClock(
              floorOfMicros(Math.rint((number - SPREADSHEET_DAYS_AT_EPOCH) * DAY_MILLIS) * 1e3));
    };
  }

  private static @Nullable Unit unitBySize(double number) {
    if (number >= FIRST_SECOND * 1e3 && number < LAST_SECOND * 1e3) {
      return Unit.MS;
    }
    if (number >= FIRST_SECOND && number < LAST_SECOND) {
      return Unit.S;
    }
    if (number >= FIRST_SECOND * 1e6 && number < LAST_SECOND * 1e6) {
      return Unit.US;
    }
    return number >= FIRST_SECOND * 1e9 && number < LAST_SECOND * 1e9 ? Unit.NS : null;
  }

  /** A double is too coarse for nanoseconds, so whole ones are cut from their digits. */
  private static long ofNanos(double number, IntUnaryOperator digits, int count) throws BadRecord {
    boolean isWhole = count > 0 && number >= EXACT_INTEGERS && number < Long.MAX_VALUE;
    long millis = 0;
    for (int i = 0; i < count && isWhole; i++) {
      int digit = digits.applyAsInt(i);
      isWhole = Ascii.isDigit(digit);
      millis = i < count - 6 ? millis * 10 + digit - '0' : millis;
    }
    return isWhole ? millis : floorOfMicros(number / 1e3);
  }

  /** Rounds to microseconds first, or 0.123 s, which is a shade less as a double, would be 122. */
  private static long floorOfMicros(double micros) throws BadRecord {
    return checked(
        Double.isNaN(micros) ? Long.MAX_VALUE : (long) Math.floor(Math.rint(micros) / 1e3));
  }

  private static DateTimeFormatter formatter(String pattern) {
    DateTimeFormatterBuilder builder = new DateTimeFormatterBuilder().parseCaseInsensitive();
    // Lenient numbers would swallow those that follow with nothing between.
    (pattern.matches("\\p{Alpha}+") ? builder : builder.parseLenient()).appendPattern(pattern);
    if (pattern.contains("H") && !pattern.contains("m")) {
      builder.parseDefaulting(ChronoField.MINUTE_OF_HOUR, 0);
    }
    return builder
        .parseDefaulting(ChronoField.ERA, 1)
        .toFormatter(Locale.ENGLISH)
        .withResolverStyle(ResolverStyle.STRICT);
  }
}
