package io.tapline.recording.table;

import io.tapline.format.NumberScanner;
import io.tapline.format.time.LenientDateParser;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;

/** What a table's cell holds. */
enum CellKind {
  /** Nothing, or a word for nothing. */
  BLANK,
  TEXT,
  NUMBER,
  DATE,
  CLOCK;

  private static final Set<String> NOTHING =
      Set.of("", "-", "?", "na", "n/a", "#n/a", "nan", "null", "none", "inf", "-inf");

  static CellKind of(String cell) {
    if (!Double.isNaN(new NumberScanner().parse(cell, '.'))) {
      return NUMBER;
    }
    if (NOTHING.contains(cell.toLowerCase(Locale.ROOT))) {
      return BLANK;
    }
    if (LocalisedNumber.isNumber(cell)) {
      return NUMBER;
    }
    if (LenientDateParser.isTimeOfDay(cell)) {
      return CLOCK;
    }
    return LenientDateParser.isDate(cell) ? DATE : TEXT;
  }

  /** The commonest kind in a column, blanks aside. */
  static CellKind ofColumn(List<List<String>> rows, int column) {
    Map<CellKind, Integer> counts = new EnumMap<>(CellKind.class);
    CellKind commonest = BLANK;
    for (List<String> row : rows) {
      CellKind kind = column < row.size() ? of(row.get(column)) : BLANK;
      // A number counts twice, so that a sensor which often reports a fault is still read.
      if (kind != BLANK) {
        int count = counts.merge(kind, kind == NUMBER ? 2 : 1, Integer::sum);
        commonest = count > counts.getOrDefault(commonest, 0) ? kind : commonest;
      }
    }
    return commonest;
  }

  boolean isData() {
    return this != BLANK && this != TEXT;
  }
}
