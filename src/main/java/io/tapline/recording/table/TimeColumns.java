package io.tapline.recording.table;

import io.tapline.format.NumberScanner;
import io.tapline.format.time.TimeParser;
import io.tapline.recording.table.Columns.Column;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.function.IntPredicate;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** Finds the column that holds a table's time, or the columns that hold its parts. */
final class TimeColumns {
  /** "Time (s)" and "timestamp_ms" are times too; the second group is their unit. */
  static final Pattern NAME =
      Pattern.compile(
          "(?i)_?(ts|time|@?time ?stamp|date[ _/]?time|date|epoch|unix[ _]?time)"
              + "(?:[ _]*[(\\[ _](s|ms|us|ns|sec|secs|seconds|utc|gmt)[)\\]]?)?");

  private static final List<String> PARTS =
      List.of(
          "y+|yr|year",
          "mm?|mo|mon|month",
          "dd?|dy|day",
          "hh?|hr|hour",
          "mm|mn|min|minute",
          "ss?|sec|second");

  private static final int DATE_PARTS = 3;

  /** Why a column is taken for the time, from the best reason. */
  private enum Claim {
    NAME,
    FULL_DATES,
    NAME_WITH_UNIT,
    DATES,
    CLOCKS,
    EPOCH_NUMBERS,
    NONE
  }

  private final Columns columns;
  private final IntPredicate isFree;

  TimeColumns(Columns columns, IntPredicate isFree) {
    this.columns = columns;
    this.isFree = isFree;
  }

  /** The best column that changes, since one that does not is the export's range or its date. */
  int[] guess() {
    int[] parts = parts();
    return Arrays.stream(columns.where(isFree.and(i -> claim(i) != Claim.NONE)))
        .boxed()
        .min(
            Comparator.<Integer, Boolean>comparing(i -> columns.get(i).distinct() == 1)
                .thenComparing(this::claim))
        .filter(i ->
            parts.length == 0
                || columns.get(i).kind() == CellKind.DATE
                || (claim(i) == Claim.NAME && columns.get(i).kind() != CellKind.CLOCK))
        .map(this::completed)
        .orElse(parts);
  }

  /** A time of day with its date, or a date with the time of day beside it. */
  int[] completed(int column) {
    if (columns.get(column).kind() == CellKind.CLOCK) {
      int date = columns.find("date");
      date =
          date != Columns.NONE ? date : columns.first(i -> columns.get(i).kind() == CellKind.DATE);
      return date == Columns.NONE || date == column ? new int[] {column} : new int[] {date, column};
    }
    boolean clockFollows =
        columns.first(i -> columns.get(i).kind() == CellKind.CLOCK) == column + 1;
    return clockFollows && isBareDate(columns.get(column))
        ? new int[] {column, column + 1}
        : new int[] {column};
  }

  /** Whether it is some time, whether or not the one that is used. */
  boolean isTimeLike(int column) {
    return claim(column).compareTo(Claim.EPOCH_NUMBERS) < 0;
  }

  private Claim claim(int index) {
    Column column = columns.get(index);
    var name = NAME.matcher(column.name());
    if (name.matches() && name.group(2) == null && !name.group(1).equalsIgnoreCase("date")) {
      return Claim.NAME;
    }
    if (column.kind() == CellKind.DATE && !isBareDate(column)) {
      return Claim.FULL_DATES;
    }
    if (name.matches() || column.kind() == CellKind.DATE) {
      return name.matches() && name.group(2) != null ? Claim.NAME_WITH_UNIT : Claim.DATES;
    }
    if (column.kind() == CellKind.CLOCK) {
      return Claim.CLOCKS;
    }
    boolean hasOthers =
        columns.first(i -> i > 0 && columns.get(i).kind() == CellKind.NUMBER) != Columns.NONE;
    return index == 0 && hasOthers && risesAsEpochs(column.cells())
        ? Claim.EPOCH_NUMBERS
        : Claim.NONE;
  }

  private static boolean isBareDate(Column column) {
    return column.kind() == CellKind.DATE
        && column.cells().stream().noneMatch(cell -> cell.contains(":"));
  }

  private static boolean risesAsEpochs(List<String> cells) {
    double[] numbers =
        cells.stream().mapToDouble(cell -> new NumberScanner().parse(cell, '.')).toArray();
    return cells.stream().allMatch(TimeParser::isDigitDate)
        || IntStream.range(0, numbers.length)
            .allMatch(i ->
                TimeParser.isEpochSized(numbers[i]) && (i == 0 || numbers[i] >= numbers[i - 1]));
  }

  /** A year, a month, a day and as many smaller parts as there are, each by its name. */
  private int[] parts() {
    int[] found = new int[PARTS.size()];
    int count = 0;
    for (String names : PARTS) {
      int[] taken = Arrays.copyOf(found, count);
      int column =
          columns.first(
              isFree.and(i ->
                  columns.get(i).name().matches("(?i)" + names)
                      && IntStream.of(taken).noneMatch(other -> other == i)));
      if (column == Columns.NONE) {
        break;
      }
      found[count++] = column;
    }
    int clock = columns.first(i -> columns.get(i).kind() == CellKind.CLOCK);
    if (count == DATE_PARTS && clock != Columns.NONE) {
      found[count++] = clock;
    }
    return Arrays.copyOf(found, count < DATE_PARTS ? 0 : count);
  }
}
