package io.tapline.recording.table;

import io.tapline.config.InputSettings;
import io.tapline.recording.source.UnreadableFileException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.IntPredicate;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Which of a table's columns play which part in its samples. */
final class ColumnRoles {
  static final int NONE = -1;

  /** "Time (s)" and "timestamp_ms" are times too; the second group is their unit. */
  static final Pattern TIME_NAME =
      Pattern.compile(
          "(?i)(ts|time|@?time ?stamp|date[ _/]?time|date)"
              + "(?:[ _]*[(\\[ _](s|ms|us|ns|sec|secs|seconds|utc|gmt)[)\\]]?)?");

  private static final Pattern SENSOR_NAME =
      Pattern.compile(
          "(?i)(sensor|device|tag|series|metric|signal|station)([ _-]?(id|name))?|id|name");

  /**
   * A column of readings.
   *
   * @param index its place in a row
   * @param name the last part of its channels' names, or all of it if there is no channel column
   * @param isSure false if the first rows had no number in it, so that only numbers are taken
   */
  record Value(int index, String name, boolean isSure) {}

  final int[] channel;
  final int[] x;
  final List<Value> values;

  /** Whether a value's name is added to what the channel columns hold. */
  final boolean namesValues;

  /** A date or a number; and a time of day that goes with the date. Either can be NONE. */
  final int time;

  final int clock;

  private final TableDialect layout;
  private final List<CellKind> kinds;

  ColumnRoles(TableDialect layout, InputSettings settings) throws UnreadableFileException {
    this.layout = layout;
    kinds =
        IntStream.range(0, layout.width())
            .mapToObj(i -> CellKind.ofColumn(layout.rows(), i))
            .toList();
    channel = find(settings.channel(), "channel");
    int[] named = find(settings.value(), "value");
    int[] given = find(settings.x(), "x");
    boolean xIsAReading = named.length == 0 || (given.length > 0 && contains(named, given[0]));
    x = settings.x().isDefault() && xIsAReading ? new int[0] : given;
    int found = settings.time().isDefault() ? usualTime(named) : find(settings.time(), "time")[0];
    boolean isClock = found != NONE && kinds.get(found) == CellKind.CLOCK;
    time = isClock ? dateColumn() : found;
    clock = isClock ? found : isDateBeforeClock(time) ? time + 1 : NONE;
    values = named.length > 0 ? named(named, settings) : numeric();
    namesValues = named.length == 0 || settings.value().isList();
    if (channel.length == 0) {
      refuseMixedSensors();
    }
  }

  /** Tells the names by which a row can be known for the header. */
  static Predicate<String> knownNames(InputSettings settings) {
    List<String> names =
        Stream.of(settings.channel(), settings.time(), settings.value(), settings.x())
            .flatMap(fields -> fields.names().stream())
            .filter(name -> !LocalisedNumber.isNumber(name))
            .toList();
    return cell ->
        TIME_NAME.matcher(cell).matches() || names.stream().anyMatch(cell::equalsIgnoreCase);
  }

  /** The header's name for a column, or one made from its number. */
  String name(int column) {
    boolean isNamed = column < layout.header().size() && !layout.header().get(column).isEmpty();
    return isNamed ? layout.header().get(column) : "column" + (column + 1);
  }

  /** The column's cells in the first rows. */
  List<String> cells(int column) {
    return layout.rows().stream().map(row -> column < row.size() ? row.get(column) : "").toList();
  }

  private int[] find(InputSettings.Fields fields, String key) throws UnreadableFileException {
    int[] columns = new int[fields.names().size()];
    for (int i = 0; i < columns.length; i++) {
      columns[i] = find(fields.names().get(i));
      if (columns[i] == NONE && fields.isDefault()) {
        return new int[0];
      }
      if (columns[i] == NONE) {
        throw new UnreadableFileException(
            "input.%s names the column %s, but the columns are %s"
                .formatted(key, UnreadableFileException.quote(fields.names().get(i)), listed()));
      }
    }
    return columns;
  }

  /** By its exact name, else in another letter case, else by its number from 1. */
  private int find(String name) throws UnreadableFileException {
    int[] found = where(i -> name(i).equals(name));
    found = found.length > 0 ? found : where(i -> name(i).equalsIgnoreCase(name));
    found = found.length > 0 ? found : where(i -> name.equals(Integer.toString(i + 1)));
    if (found.length > 1) {
      throw twice(name);
    }
    return found.length == 0 ? NONE : found[0];
  }

  /** A column named like a time, the fuller names first; else the first of dates or clocks. */
  private int usualTime(int[] values) {
    IntPredicate isFree = i -> !contains(values, i) && !contains(x, i) && !contains(channel, i);
    IntPredicate isNamed = i -> TIME_NAME.matcher(name(i)).matches();
    for (IntPredicate test :
        List.of(
            isNamed.and(i -> !name(i).equalsIgnoreCase("date")),
            isNamed,
            i -> kinds.get(i) == CellKind.DATE,
            i -> kinds.get(i) == CellKind.CLOCK)) {
      int[] found = where(test.and(isFree));
      if (found.length > 0) {
        return found[0];
      }
    }
    return NONE;
  }

  private int dateColumn() throws UnreadableFileException {
    int named = find("date");
    return named == NONE ? kinds.indexOf(CellKind.DATE) : named;
  }

  private boolean isDateBeforeClock(int column) {
    return column != NONE
        && kinds.indexOf(CellKind.CLOCK) == column + 1
        && kinds.get(column) == CellKind.DATE
        && cells(column).stream().noneMatch(cell -> cell.contains(":"));
  }

  private List<Value> named(int[] columns, InputSettings settings) {
    List<Value> named = new ArrayList<>();
    for (int i = 0; i < columns.length; i++) {
      String given = settings.value().names().get(i);
      boolean byName = given.equalsIgnoreCase(name(columns[i]));
      named.add(new Value(columns[i], byName ? given : name(columns[i]), true));
    }
    return named;
  }

  private List<Value> numeric() throws UnreadableFileException {
    List<Value> numeric = new ArrayList<>();
    Set<String> names = new HashSet<>();
    IntPredicate isOther = i -> mayHoldReadings(i) && !contains(x, i);
    // The columns of x are only inputs, unless no other has numbers: then each has the rest.
    boolean hasOthers = where(isOther.and(i -> kinds.get(i) == CellKind.NUMBER)).length > 0;
    for (int i : where(hasOthers ? isOther : this::mayHoldReadings)) {
      if (!names.add(name(i))) {
        throw twice(name(i));
      }
      numeric.add(new Value(i, name(i), kinds.get(i) == CellKind.NUMBER));
    }
    if (numeric.isEmpty()) {
      throw new UnreadableFileException(
          "none of its columns holds readings: " + listed() + "; set input.value");
    }
    boolean isOnlyOne = layout.header().isEmpty() && numeric.size() == 1;
    return isOnlyOne ? List.of(new Value(numeric.get(0).index(), "value", true)) : numeric;
  }

  /** A sensor that starts late leaves its column empty, or fills it with one word. */
  private boolean mayHoldReadings(int column) {
    boolean isRowNumber = column == 0 && layout.header().indexOf("") == 0;
    return column != time
        && column != clock
        && !contains(channel, column)
        && !isRowNumber
        && switch (kinds.get(column)) {
          case NUMBER, BLANK -> true;
          case TEXT -> Set.copyOf(cells(column)).size() == 1;
          case DATE, CLOCK -> false;
        };
  }

  /** A table with a row for each sensor, read as one channel, would give nonsense in silence. */
  private void refuseMixedSensors() throws UnreadableFileException {
    int half = layout.rows().size() / 2;
    boolean timesRepeat = time != NONE && clock == NONE && Set.copyOf(cells(time)).size() <= half;
    for (int i : where(i -> i != time && !contains(x, i))) {
      int distinct = Set.copyOf(cells(i)).size();
      boolean namesSensors =
          SENSOR_NAME.matcher(name(i)).matches()
              ? kinds.get(i) == CellKind.TEXT || (values.size() == 1 && values.get(0).index() != i)
              : kinds.get(i) == CellKind.TEXT && timesRepeat && changes(i) > half;
      if (namesSensors && distinct > 1 && distinct <= half) {
        throw new UnreadableFileException(
            "the column %s seems to tell several sensors apart; name it in input.channel"
                .formatted(UnreadableFileException.quote(name(i))));
      }
    }
  }

  private long changes(int column) {
    List<String> cells = cells(column);
    return IntStream.range(1, cells.size())
        .filter(i -> !cells.get(i).equals(cells.get(i - 1)))
        .count();
  }

  private int[] where(IntPredicate test) {
    return IntStream.range(0, kinds.size()).filter(test).toArray();
  }

  private String listed() {
    int shown = Math.min(kinds.size(), 20);
    return IntStream.range(0, shown)
        .mapToObj(i -> UnreadableFileException.quote(name(i)))
        .collect(Collectors.joining(", ", "", shown < kinds.size() ? " and more" : ""));
  }

  private static UnreadableFileException twice(String name) {
    return new UnreadableFileException(
        "two columns are called %s; rename one".formatted(UnreadableFileException.quote(name)));
  }

  private static boolean contains(int[] columns, int column) {
    return Arrays.stream(columns).anyMatch(other -> other == column);
  }
}
