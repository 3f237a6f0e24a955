package io.tapline.recording.table;

import io.tapline.channel.Timed;
import io.tapline.config.InputSettings;
import io.tapline.config.InputSettings.Decimal;
import io.tapline.config.InputSettings.Unit;
import io.tapline.format.BadRecord;
import io.tapline.format.time.DateOrder;
import io.tapline.format.time.TimeParser;
import io.tapline.recording.source.UnreadableFileException;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.regex.Matcher;
import org.jspecify.annotations.Nullable;

/** Reads a table's times. The first date that only one order explains decides for them all. */
final class CellTimes {
  // The years 2000 to 2100, as a spreadsheet counts days.
  private static final double FIRST_DAY = 36_526;
  private static final double LAST_DAY = 73_416;

  private final ColumnRoles columns;
  private final TimeParser times;
  private final boolean mayHaveCommas;

  CellTimes(ColumnRoles columns, LookAhead lookAhead, InputSettings settings) throws IOException {
    this.columns = columns;
    boolean isOpen = columns.time != ColumnRoles.NONE && settings.timeFormat() == null;
    Unit unit = settings.timeUnit() == null && isOpen ? unitShown() : settings.timeUnit();
    this.times = new TimeParser(settings, unit, isOpen ? order(lookAhead) : DateOrder.UNKNOWN);
    this.mayHaveCommas =
        isOpen && columns.cells(columns.time).stream().anyMatch(LocalisedNumber::isNumber);
  }

  long of(TableRow row) throws BadRecord {
    if (columns.clock != ColumnRoles.NONE) {
      String date = columns.time == ColumnRoles.NONE ? "1970-01-01" : row.text(columns.time);
      return times.of(date + " " + row.text(columns.clock));
    }
    if (columns.time == ColumnRoles.NONE) {
      return Timed.NO_TIME;
    }
    String text = row.text(columns.time);
    return times.of(mayHaveCommas ? text.replace(',', '.') : text);
  }

  /** The unit in the column's name, if there is one. */
  private @Nullable Unit unitShown() throws UnreadableFileException {
    String name = columns.name(columns.time);
    Matcher match = ColumnRoles.TIME_NAME.matcher(name);
    String unit = match.matches() ? Objects.toString(match.group(2), "") : "";
    Unit shown =
        switch (unit.toLowerCase(Locale.ROOT)) {
          case "s", "sec", "secs", "seconds" -> Unit.S;
          case "ms", "us", "ns" -> Unit.valueOf(unit.toUpperCase(Locale.ROOT));
          default -> null;
        };
    if (shown == null && looksLikeDays(name)) {
      throw new UnreadableFileException(
          "the column %s seems to hold a spreadsheet's serial dates; set input.time-unit to days, or"
                  .formatted(UnreadableFileException.quote(name))
              + " to s or ms if it does not");
    }
    return shown;
  }

  private boolean looksLikeDays(String name) {
    double[] numbers =
        columns.cells(columns.time).stream()
            .mapToDouble(cell -> LocalisedNumber.parse(cell.replace(',', '.'), Decimal.POINT))
            .filter(number -> !Double.isNaN(number))
            .toArray();
    return numbers.length > 0
        && Arrays.stream(numbers).allMatch(number -> number >= FIRST_DAY && number < LAST_DAY)
        && (name.toLowerCase(Locale.ROOT).contains("date")
            || Arrays.stream(numbers).anyMatch(number -> number != Math.rint(number)));
  }

  private DateOrder order(LookAhead lookAhead) throws IOException {
    List<String> first = columns.cells(columns.time);
    if (first.stream().noneMatch(DateOrder::appliesTo)) {
      return DateOrder.UNKNOWN;
    }
    DateOrder shown =
        lookAhead.first(row -> {
          DateOrder order = DateOrder.shownBy(row.text(columns.time));
          return order == DateOrder.UNKNOWN ? null : order;
        });
    if (shown != null) {
      return shown;
    }
    String doubtful =
        lookAhead.first(
            row -> DateOrder.isAmbiguous(row.text(columns.time)) ? row.text(columns.time) : null);
    if (doubtful != null) {
      throw new UnreadableFileException(
          DateOrder.ambiguity(UnreadableFileException.quote(doubtful)));
    }
    return DateOrder.UNKNOWN;
  }
}
