package io.tapline.format;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.tapline.channel.Reject.Reason;
import io.tapline.config.InputSettings;
import io.tapline.config.InputSettings.Unit;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.ResolverStyle;
import java.time.temporal.ChronoField;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Turns a sample's time, as a number or as text, into epoch milliseconds, rounding down. */
final class Times {
  /** The fields and columns that hold the time unless a setting names one; the first wins. */
  static final List<String> NAMES =
      List.of("ts", "time", "timestamp", "@timestamp", "datetime", "date");

  /** A hundred million days, far from where sums of times could overflow. */
  static final long MAX_MILLIS = 8_640_000_000_000_000L;

  // Within these years, 2000 to 2100, a number's size tells its unit.
  private static final double FIRST_SECOND = 946_684_800;
  private static final double LAST_SECOND = 4_133_980_800.0;

  private static final double SPREADSHEET_DAYS_AT_EPOCH = 25_569;
  private static final double MILLIS_A_DAY = 86_400_000;
  private static final double EXACT_INTEGERS = 0x1p53;

  private final @Nullable Unit unit;
  private final @Nullable DateTimeFormatter pattern;
  private final ZoneId zone;
  private final DateOrder order;
  private final NumberScanner numbers = new NumberScanner();

  Times(InputSettings settings, @Nullable Unit unit, DateOrder order) {
    this.unit = unit;
    this.pattern = settings.timeFormat() == null ? null : formatter(settings.timeFormat());
    this.zone = settings.timeZone();
    this.order = order;
  }

  static long checked(long millis) throws Fault {
    if (millis < -MAX_MILLIS || millis > MAX_MILLIS) {
      throw new Fault(Reason.BAD_TIME, "the time is too far from 1970; check input.time-unit");
    }
    return millis;
  }

  /** SenML's time, which is always in seconds. */
  static long ofSeconds(double seconds) throws Fault {
    return floorOfMicros(seconds * 1e6);
  }

  long of(Tree tree, int node) throws Fault {
    if (tree.kind(node) == Tree.NUMBER && pattern == null) {
      return ofNumber(tree.number(node), tree.bytes(), tree.from(node), tree.to(node));
    }
    if (tree.isContainer(node)) {
      throw new Fault(Reason.BAD_TIME, "the time is " + tree.describe(node) + "; check input.time");
    }
    return of(tree.bytes(), tree.from(node), tree.to(node));
  }

  long of(String text) throws Fault {
    byte[] bytes = text.getBytes(UTF_8);
    return of(bytes, 0, bytes.length);
  }

  long of(byte[] bytes, int from, int to) throws Fault {
    int start = Ascii.skipSpace(bytes, from, to);
    int end = Ascii.trimSpace(bytes, start, to);
    if (pattern == null && numbers.scan(bytes, start, end) == end) {
      return ofNumber(numbers.value(), bytes, start, end);
    }
    String text = new String(bytes, start, end - start, UTF_8);
    try {
      DateText date = new DateText(text, zone);
      return checked(pattern == null ? date.millis(order) : date.millis(pattern));
    } catch (DateTimeException | ArithmeticException e) {
      throw DateText.unreadable(text, pattern != null);
    }
  }

  private long ofNumber(double number, byte[] digits, int from, int to) throws Fault {
    return switch (unit == null ? unitBySize(number) : unit) {
      case S -> ofSeconds(number);
      case MS -> number == (long) number ? checked((long) number) : floorOfMicros(number * 1e3);
      case US -> floorOfMicros(number);
      case NS -> ofNanos(number, digits, from, to);
      // A spreadsheet's dates are local, and a day's fraction holds too few digits to round down.
      case DAYS ->
          local(
              floorOfMicros(Math.rint((number - SPREADSHEET_DAYS_AT_EPOCH) * MILLIS_A_DAY) * 1e3));
    };
  }

  private static Unit unitBySize(double number) {
    if (number >= FIRST_SECOND && number < LAST_SECOND) {
      return Unit.S;
    }
    if (number >= FIRST_SECOND * 1e6 && number < LAST_SECOND * 1e6) {
      return Unit.US;
    }
    return number >= FIRST_SECOND * 1e9 && number < LAST_SECOND * 1e9 ? Unit.NS : Unit.MS;
  }

  /** A double is too coarse for nanoseconds, so whole ones are cut from their digits. */
  private static long ofNanos(double number, byte[] digits, int from, int to) throws Fault {
    boolean isWhole = number >= EXACT_INTEGERS && number < Long.MAX_VALUE;
    long millis = 0;
    for (int i = from; i < to && isWhole; i++) {
      isWhole = Ascii.isDigit(digits[i]);
      millis = i < to - 6 ? millis * 10 + digits[i] - '0' : millis;
    }
    return isWhole ? millis : floorOfMicros(number / 1e3);
  }

  /** Rounds to microseconds first, or 0.123 s, which is a shade less as a double, would be 122. */
  private static long floorOfMicros(double micros) throws Fault {
    return checked(
        Double.isNaN(micros) ? Long.MAX_VALUE : (long) Math.floor(Math.rint(micros) / 1e3));
  }

  private long local(long millis) {
    return Instant.ofEpochMilli(millis)
        .atZone(ZoneOffset.UTC)
        .withZoneSameLocal(zone)
        .toInstant()
        .toEpochMilli();
  }

  private static DateTimeFormatter formatter(String pattern) {
    return new DateTimeFormatterBuilder()
        .parseCaseInsensitive()
        .parseLenient()
        .appendPattern(pattern)
        .parseDefaulting(ChronoField.ERA, 1)
        .toFormatter(Locale.ENGLISH)
        .withResolverStyle(ResolverStyle.STRICT);
  }
}
