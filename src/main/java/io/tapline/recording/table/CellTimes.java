package io.tapline.recording.table;

import io.tapline.channel.Timed;
import io.tapline.config.InputSettings;
import io.tapline.config.InputSettings.Decimal;
import io.tapline.config.InputSettings.Unit;
import io.tapline.format.BadRecord;
import io.tapline.format.time.DateOrder;
import io.tapline.format.time.TimeParser;
import io.tapline.format.time.TimeParser.Numbers;
import io.tapline.recording.source.UnreadableFileException;
import io.tapline.recording.table.Columns.Column;
import java.io.IOException;
import java.util.Arrays;
import java.util.Locale;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Reads a table's times. The first date that only one order explains decides for them all. */
final class CellTimes {
  // The years 2000 to 2100, as a spreadsheet counts days.
  private static final double FIRST_DAY = 36_526;
  private static final double LAST_DAY = 73_416;

  private final int[] columns;
  private final boolean isClock;
  private final TimeParser times;
  private final boolean mayHaveCommas;

  CellTimes(ColumnRoles roles, LookAhead lookAhead, InputSettings settings) throws IOException {
    columns = roles.time;
    Column first = roles.all.get(columns.length == 0 ? 0 : columns[0]);
    isClock =
        columns.length == 1 && first.kind() == CellKind.CLOCK && settings.timeFormat() == null;
    boolean isOpen = columns.length > 0 && settings.timeFormat() == null;
    Unit unit = settings.timeUnit() == null && isOpen ? unitShown(first) : settings.timeUnit();
    Numbers numbers =
        first.cells().stream().allMatch(TimeParser::isDigitDate) ? Numbers.DATES : Numbers.MILLIS;
    times =
        new TimeParser(
            settings, unit, isOpen ? order(first, lookAhead) : DateOrder.UNKNOWN, numbers);
    mayHaveCommas = isOpen && first.cells().stream().anyMatch(LocalisedNumber::isNumber);
  }

  long of(TableRow row) throws BadRecord {
    if (columns.length != 1) {
      return columns.length == 0
          ? Timed.NO_TIME
          : times.ofParts(IntStream.of(columns).mapToObj(row::text).toList());
    }
    String text = row.text(columns[0]);
    return isClock ? times.ofClock(text) : times.of(mayHaveCommas ? text.replace(',', '.') : text);
  }

  /** The unit in the column's name, if there is one. */
  private static @Nullable Unit unitShown(Column column) throws UnreadableFileException {
    String name = column.name();
    Matcher match = TimeColumns.NAME.matcher(name);
    String unit = match.matches() ? Objects.toString(match.group(2), "") : "";
    Unit shown =
        switch (unit.toLowerCase(Locale.ROOT)) {
          case "s", "sec", "secs", "seconds" -> Unit.S;
          case "ms", "us", "ns" -> Unit.valueOf(unit.toUpperCase(Locale.ROOT));
          default -> null;
        };
    if (shown == null && looksLikeDays(column)) {
      throw new UnreadableFileException(
          "the column %s seems to hold a spreadsheet's serial dates; set input.time-unit to days, or"
                  .formatted(UnreadableFileException.quote(name))
              + " to s or ms if it does not");
    }
    return shown;
  }

  private static boolean looksLikeDays(Column column) {
    double[] numbers =
        column.cells().stream()
            .mapToDouble(cell -> LocalisedNumber.parse(cell.replace(',', '.'), Decimal.POINT))
            .filter(number -> !Double.isNaN(number))
            .toArray();
    return numbers.length > 0
        && Arrays.stream(numbers).allMatch(number -> number >= FIRST_DAY && number < LAST_DAY)
        && (column.name().toLowerCase(Locale.ROOT).contains("date")
            || Arrays.stream(numbers).anyMatch(number -> number != Math.rint(number)));
  }

  private DateOrder order(Column first, LookAhead lookAhead) throws IOException {
    if (first.cells().stream().noneMatch(DateOrder::appliesTo)) {
      return DateOrder.UNKNOWN;
    }
    DateOrder shown =
        lookAhead.first(row -> {
          DateOrder order = DateOrder.shownBy(row.text(columns[0]));
          return order == DateOrder.UNKNOWN ? null : order;
        });
    if (shown != null) {
      return shown;
    }
    String doubtful =
        lookAhead.first(
            row -> DateOrder.isAmbiguous(row.text(columns[0])) ? row.text(columns[0]) : null);
    if (doubtful != null) {
      throw new UnreadableFileException(
          DateOrder.ambiguity(UnreadableFileException.quote(doubtful)));
    }
    return DateOrder.UNKNOWN;
  }
}
