package io.tapline.recording.table;

import io.tapline.config.InputSettings;
import io.tapline.config.InputSettings.Decimal;
import io.tapline.format.NumberScanner;
import io.tapline.recording.source.UnreadableFileException;
import java.io.IOException;
import java.util.Arrays;
import java.util.Objects;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads a table's numbers. The first that only one decimal mark explains decides for them all. */
final class CellNumbers {
  private static final Pattern THREE_DIGITS = Pattern.compile("-?\\d{3}");

  /** A file in which every number is like 23.456 is ordinary, and should not be read twice. */
  private static final int POINT_ROWS = 2000;

  private final NumberScanner scanner = new NumberScanner();
  private final LookAhead lookAhead;
  private final Columns all;
  private final int[] columns;
  private @Nullable Decimal mark;

  CellNumbers(ColumnRoles columns, LookAhead lookAhead, InputSettings settings) {
    this.lookAhead = lookAhead;
    this.all = columns.all;
    this.mark = settings.decimal();
    this.columns =
        IntStream.concat(
                columns.values.stream().mapToInt(ColumnRoles.Value::index),
                Arrays.stream(columns.x))
            .toArray();
  }

  /** The cell's number, or NaN. */
  double parse(TableRow row, int cell) throws IOException {
    String text = text(row, cell);
    if (mark == null
        && (text.contains(".") || text.contains(","))
        && LocalisedNumber.isNumber(text)) {
      Decimal shown = LocalisedNumber.markShownBy(text);
      mark = shown == null ? settle(text, row) : shown;
    }
    double plain = scanner.parse(text, mark == Decimal.COMMA ? ',' : '.');
    return Double.isNaN(plain)
        ? LocalisedNumber.parse(text, mark == null ? Decimal.POINT : mark)
        : plain;
  }

  /** The text is 1,234 or 1.234, or the like. */
  private Decimal settle(String text, TableRow row) throws IOException {
    boolean hasPoint = text.contains(".");
    Decimal shown = lookAhead.first(this::markShownBy, hasPoint ? POINT_ROWS : Long.MAX_VALUE);
    if (shown != null) {
      return shown;
    }
    // Three decimals are common, and points between thousands only beside smaller whole numbers.
    if (hasPoint
        && (lookAhead.layout().separator() != ';'
            || lookAhead.first(this::threeDigits, POINT_ROWS) == null)) {
      return Decimal.POINT;
    }
    throw new UnreadableFileException(
        "line %d: %s could have a decimal mark or a thousands separator;"
                .formatted(row.line(), UnreadableFileException.quote(text))
            + " set input.decimal to point or comma");
  }

  private @Nullable Decimal markShownBy(TableRow row) {
    return cells(row)
        .map(LocalisedNumber::markShownBy)
        .filter(Objects::nonNull)
        .findFirst()
        .orElse(null);
  }

  private @Nullable String threeDigits(TableRow row) {
    return cells(row).filter(THREE_DIGITS.asMatchPredicate()).findFirst().orElse(null);
  }

  private Stream<String> cells(TableRow row) {
    return Arrays.stream(columns).mapToObj(cell -> text(row, cell));
  }

  private String text(TableRow row, int cell) {
    String text = row.text(cell);
    String unit = all.get(cell).unit();
    return text.endsWith(unit) ? text.substring(0, text.length() - unit.length()) : text;
  }
}
