package io.tapline.format.time;

import io.tapline.channel.Reject;
import io.tapline.channel.Reject.Reason;
import io.tapline.format.Ascii;
import io.tapline.format.BadRecord;
import java.text.ParsePosition;
import java.time.DateTimeException;
import java.time.DayOfWeek;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.Month;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoField;
import java.time.temporal.TemporalAccessor;
import java.time.temporal.TemporalQueries;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Reads one date and time in any of the usual spellings: a date of three parts, and then optionally
 * a clock and a zone. Trying a list of {@link DateTimeFormatter}s would cost microseconds a sample.
 */
public final class LenientDateParser {
  private static final List<String> MONTHS = Stream.of(Month.values()).map(Month::name).toList();
  private static final List<String> WEEKDAYS =
      Stream.of(DayOfWeek.values()).map(DayOfWeek::name).toList();

  /** Browsers and spreadsheets put no-break spaces before AM and PM. */
  private static final String SPACES = " \u00A0\u202F";

  private static final Pattern TIME_OF_DAY =
      Pattern.compile(
          "\\d\\d?(:\\d\\d(:\\d\\d([.,]\\d+)?)?|\\.\\d\\d\\.\\d\\d)(\\h?[AaPp][Mm]|Z|[-+][\\d:]+)?");

  /** What Java, Go and JavaScript write after an offset. Go may add its monotonic clock. */
  private static final Pattern ZONE_NAME =
      Pattern.compile(
          "(\\[[^\\]]+]| +\\(.+\\)| +((?![AP]M)[A-Z]{2,5}|\\w+/[\\w/+-]+|[-+]\\d+)( m=[-+.\\d]+)?)?");

  private static final int MAX_DIGITS = 8;
  private static final int TWO_DIGIT_YEARS_FROM = 1970;
  private static final int FIRST_FULL_YEAR = 1000;

  private final String text;
  private final ZoneId localZone;
  private int at;
  private boolean isLocal;

  /** The digits in the number last read: 0 for a month's name. */
  private int width;

  LenientDateParser(String text, ZoneId localZone) {
    this.text = text;
    this.localZone = localZone;
  }

  /** Whether the text is a date, in one order or the other. */
  public static boolean isDate(String text) {
    try {
      DateOrder order = DateOrder.shownBy(text);
      new LenientDateParser(text, ZoneOffset.UTC)
          .millis(order == DateOrder.UNKNOWN ? DateOrder.DAY_FIRST : order);
      return true;
    } catch (BadRecord | DateTimeException e) {
      return false;
    }
  }

  /** Whether the text is a time with no date, such as 9:30 PM or 18.00.00. */
  public static boolean isTimeOfDay(String text) {
    return TIME_OF_DAY.matcher(text).matches();
  }

  static BadRecord unreadable(String text, boolean hasPattern) {
    String advice =
        hasPattern
            ? " does not fit input.time-format"
            : " is no known form of date; give its pattern as input.time-format";
    return new BadRecord(Reason.BAD_TIME, "the time " + Reject.excerpt(text) + advice);
  }

  /** Whether the text that has been read named no zone. */
  boolean isLocal() {
    return isLocal;
  }

  long millis(DateOrder order) throws BadRecord {
    return withClock(date(order));
  }

  /** A pattern for the date alone leaves the rest to be read as usual. */
  long millis(DateTimeFormatter pattern) throws BadRecord {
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

  private LocalDate date(DateOrder order) throws BadRecord {
    if (indexOfWord(WEEKDAYS) < 0) {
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

  private int datePart() throws BadRecord {
    skip("-/., ");
    if (!Ascii.isLetter(peek())) {
      return number();
    }
    width = 0;
    return indexOfWord(MONTHS) + 1;
  }

  private long withClock(LocalDate date) throws BadRecord {
    skip("Tt_, ");
    LocalTime time = Ascii.isDigit(peek()) ? clock() : LocalTime.MIDNIGHT;
    return millis(date.atTime(time), zone());
  }

  private LocalTime clock() throws BadRecord {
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
  private ZoneId zone() throws BadRecord {
    skip(SPACES);
    if (at == text.length()) {
      isLocal = true;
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
    if (at < text.length() && !ZONE_NAME.matcher(text).region(at, text.length()).matches()) {
      throw unreadable(text, false);
    }
    return zone;
  }

  private int number() throws BadRecord {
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

  /** Passes over a word, and says which name it is, or is the start of from three letters on. */
  private int indexOfWord(List<String> names) {
    int start = at;
    while (Ascii.isLetter(peek())) {
      at++;
    }
    for (int i = 0; i < names.size() && at - start >= 3; i++) {
      if (names.get(i).regionMatches(true, 0, text, start, at - start)) {
        return i;
      }
    }
    return -1;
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
