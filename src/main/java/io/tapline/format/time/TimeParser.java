package io.tapline.format.time;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.tapline.channel.Reject.Reason;
import io.tapline.channel.Sample;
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
import java.util.List;
import java.util.Locale;
import java.util.function.IntUnaryOperator;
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
  private static final double MILLIS_A_DAY = 86_400_000;
  private static final double EXACT_INTEGERS = 0x1p53;

  private final @Nullable Unit unit;
  private final @Nullable DateTimeFormatter pattern;
  private final ZoneId zone;
  private final DateOrder order;
  private final NumberScanner numbers = new NumberScanner();

  public TimeParser(InputSettings settings, @Nullable Unit unit, DateOrder order) {
    this.unit = unit;
    this.pattern = settings.timeFormat() == null ? null : formatter(settings.timeFormat());
    this.zone = settings.timeZone();
    this.order = order;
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
    if (pattern != null) {
      return of(new String(digits, from, to - from, UTF_8));
    }
    return ofNumber(number, i -> digits[from + i], to - from);
  }

  public long of(String written) throws BadRecord {
    String text = written.trim();
    // A first letter rules out the scanner's true and false.
    if (pattern == null && !text.isEmpty() && !Ascii.isLetter(text.charAt(0))) {
      double number = numbers.parse(text, '.');
      if (!Double.isNaN(number)) {
        return ofNumber(number, text::charAt, text.length());
      }
    }
    try {
      LenientDateParser date = new LenientDateParser(text, zone);
      return checked(pattern == null ? date.millis(order) : date.millis(pattern));
    } catch (DateTimeException | ArithmeticException e) {
      throw LenientDateParser.unreadable(text, pattern != null);
    }
  }

  private long ofNumber(double number, IntUnaryOperator digits, int count) throws BadRecord {
    return switch (unit == null ? unitBySize(number) : unit) {
      case S -> ofSeconds(number);
      case MS -> number == (long) number ? checked((long) number) : floorOfMicros(number * 1e3);
      case US -> floorOfMicros(number);
      case NS -> ofNanos(number, digits, count);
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
  private static long ofNanos(double number, IntUnaryOperator digits, int count) throws BadRecord {
    boolean isWhole = number >= EXACT_INTEGERS && number < Long.MAX_VALUE;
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
