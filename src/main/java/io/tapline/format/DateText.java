package io.tapline.format;

import io.tapline.channel.Reject.Reason;
import java.text.ParsePosition;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoField;
import java.time.temporal.TemporalAccessor;
import java.time.temporal.TemporalQueries;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;

/**
 * Reads one date and time in any of the usual spellings: a date of three parts, and then optionally
 * a clock and a zone. Trying a list of {@link DateTimeFormatter}s would cost microseconds a sample.
 */
final class DateText {
  private static final List<String> MONTHS =
      List.of("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec");
  private static final List<String> WEEKDAYS =
      List.of("mon", "tue", "wed", "thu", "fri", "sat", "sun");

  /** Browsers and spreadsheets put no-break spaces before AM and PM. */
  private static final String SPACES = " \u00A0\u202F";

  private static final Pattern TIME_OF_DAY =
      Pattern.compile(
          "\\d\\d?(:\\d\\d(:\\d\\d([.,]\\d+)?)?|\\.\\d\\d\\.\\d\\d)(\\h?[AaPp][Mm]|Z|[-+][\\d:]+)?");

  private static final int MAX_DIGITS = 8;
  private static final int TWO_DIGIT_YEARS_FROM = 1970;
  private static final int FIRST_FULL_YEAR = 1000;

  private final String text;
  private final ZoneId localZone;
  private int at;

  /** The digits in the number last read: 0 for a month's name. */
  private int width;

  DateText(String text, ZoneId localZone) {
    this.text = text;
    this.localZone = localZone;
  }

  /** Whether the text is a date, in one order or the other. */
  static boolean isDate(String text) {
    try {
      DateOrder order = DateOrder.shownBy(text);
      new DateText(text, ZoneOffset.UTC)
          .millis(order == DateOrder.UNKNOWN ? DateOrder.DAY_FIRST : order);
      return true;
    } catch (Fault | DateTimeException e) {
      return false;
    }
  }

  /** Whether the text is a time with no date, such as 9:30 PM or 18.00.00. */
  static boolean isTimeOfDay(String text) {
    return TIME_OF_DAY.matcher(text).matches();
  }

  static Fault unreadable(String text, boolean hasPattern) {
    String advice =
        hasPattern
            ? " does not fit input.time-format"
            : " is no known form of date; give its pattern as input.time-format";
    return new Fault(Reason.BAD_TIME, "the time " + Fault.excerpt(text) + advice);
  }

  long millis(DateOrder order) throws Fault {
    return withClock(date(order));
  }

  /** A pattern for the date alone leaves the rest to be read as usual. */
  long millis(DateTimeFormatter pattern) throws Fault {
    ParsePosition position = new ParsePosition(0);
    TemporalAccessor parsed = pattern.parse(text, position);
    at = position.getIndex();
    LocalDate date = LocalDate.from(parsed);
    if (date.getYear() < FIRST_FULL_YEAR
        || parsed.isSupported(ChronoField.MINUTE_OF_HOUR) != hasTime(parsed)) {
      throw unreadable(text, true);
    }
    if (!hasTime(parsed)) {
      return withClock(date);
    }
    ZoneId zone = parsed.query(TemporalQueries.zone());
    if (zone != null && at < text.length()) {
      throw unreadable(text, true);
    }
    return millis(date.atTime(LocalTime.from(parsed)), zone == null ? zone() : zone);
  }

  private static boolean hasTime(TemporalAccessor parsed) {
    return parsed.isSupported(ChronoField.NANO_OF_DAY);
  }

  private static long millis(LocalDateTime time, ZoneId zone) {
    return time.atZone(zone).toInstant().toEpochMilli();
  }

  private LocalDate date(DateOrder order) throws Fault {
    if (!WEEKDAYS.contains(abbreviation())) {
      at = 0;
    }
    int first = datePart();
    int firstWidth = width;
    if (firstWidth == MAX_DIGITS) {
      return LocalDate.of(first / 10_000, first / 100 % 100, first % 100);
    }
    char separator = peek();
    int second = datePart();
    int secondWidth = width;
    int third = datePart();
    if (firstWidth == 4) {
      return LocalDate.of(first, second, third);
    }
    // 26-01-02 could as well start with its year.
    if (width != 4 && (width != 2 || (separator == '-' && firstWidth > 0 && secondWidth > 0))) {
      throw unreadable(text, false);
    }
    int year =
        width == 4
            ? third
            : TWO_DIGIT_YEARS_FROM + Math.floorMod(third - TWO_DIGIT_YEARS_FROM, 100);
    boolean dayFirst =
        firstWidth > 0
            && (secondWidth == 0 || separator == '.' || order.isDayFirst(first, second, text));
    return dayFirst ? LocalDate.of(year, second, first) : LocalDate.of(year, first, second);
  }

  private int datePart() throws Fault {
    skip("-/., ");
    if (!Ascii.isLetter(peek())) {
      return number();
    }
    width = 0;
    return MONTHS.indexOf(abbreviation()) + 1;
  }

  private long withClock(LocalDate date) throws Fault {
    skip("Tt_, ");
    LocalTime time = Ascii.isDigit(peek()) ? clock() : LocalTime.MIDNIGHT;
    return millis(date.atTime(time), zone());
  }

  private LocalTime clock() throws Fault {
    int hour = number();
    int minute;
    int second;
    if (width == 4 || width == 6) {
      int compact = width == 4 ? hour * 100 : hour;
      hour = compact / 10_000;
      minute = compact / 100 % 100;
      second = compact % 100;
    } else {
      minute = skip(":.") ? number() : 0;
      second = skip(":.") ? number() : 0;
    }
    int nanos = 0;
    if (skip(".,")) {
      for (int place = 100_000_000; Ascii.isDigit(peek()); place /= 10) {
        nanos += (text.charAt(at++) - '0') * place;
      }
    }
    skip(SPACES);
    boolean afternoon = skipWord("PM");
    if ((afternoon || skipWord("AM")) && hour <= 12) {
      hour = hour % 12 + (afternoon ? 12 : 0);
    }
    return LocalTime.of(hour, minute, second == 60 ? 59 : second, nanos);
  }

  /** Takes the rest of the text. After an offset, Java and Go also name the zone. */
  private ZoneId zone() throws Fault {
    skip(SPACES);
    if (at == text.length()) {
      return localZone;
    }
    boolean universal = skipWord("UTC") || skipWord("GMT") || skipWord("Z");
    int start = at;
    ZoneId zone;
    if (skip("+-")) {
      skip("0123456789:");
      zone = ZoneOffset.of(text.substring(start, at));
    } else if (universal) {
      zone = ZoneOffset.UTC;
    } else {
      return ZoneId.of(text.substring(at));
    }
    if (at < text.length() && !skip(" [")) {
      throw unreadable(text, false);
    }
    return zone;
  }

  private int number() throws Fault {
    int start = at;
    int number = 0;
    while (Ascii.isDigit(peek())) {
      number = number * 10 + text.charAt(at++) - '0';
    }
    width = at - start;
    if (width == 0 || width > MAX_DIGITS) {
      throw unreadable(text, false);
    }
    return number;
  }

  /** Passes over a word, and returns its first three letters. */
  private String abbreviation() {
    int start = at;
    while (Ascii.isLetter(peek())) {
      at++;
    }
    return at - start < 3 ? "" : text.substring(start, start + 3).toLowerCase(Locale.ROOT);
  }

  private boolean skip(String characters) {
    int start = at;
    while (at < text.length() && characters.indexOf(text.charAt(at)) >= 0) {
      at++;
    }
    return at > start;
  }

  private boolean skipWord(String word) {
    boolean found = text.regionMatches(true, at, word, 0, word.length());
    at += found ? word.length() : 0;
    return found;
  }

  private char peek() {
    return at < text.length() ? text.charAt(at) : 0;
  }
}
