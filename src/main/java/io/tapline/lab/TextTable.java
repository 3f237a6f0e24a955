package io.tapline.lab;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.OptionalLong;

/** Rows of text under a heading row, aligned for a terminal and valid as Markdown. */
public final class TextTable {
  private final List<List<String>> rows = new ArrayList<>();

  public TextTable(String... headings) {
    rows.add(List.of(headings));
  }

  /** Four significant digits. */
  public static String number(double value) {
    return String.format(Locale.ROOT, "%.4g", value);
  }

  /** With thousands separated. */
  public static String count(long value) {
    return String.format(Locale.ROOT, "%,d", value);
  }

  /** The outcome of a {@link Convergence}. */
  public static String count(OptionalLong value) {
    return value.isPresent() ? count(value.getAsLong()) : "not reached";
  }

  /** Adds a row with one cell for each heading. */
  public void add(String... cells) {
    rows.add(List.of(cells));
  }

  /** The lines, each ended by a line feed. */
  @Override
  public String toString() {
    int[] widths = new int[rows.get(0).size()];
    Arrays.setAll(widths, c -> rows.stream().mapToInt(row -> row.get(c).length()).max().orElse(0));
    List<List<String>> lines = new ArrayList<>(rows);
    lines.add(1, Arrays.stream(widths).mapToObj("-"::repeat).toList());
    StringBuilder text = new StringBuilder();
    for (List<String> line : lines) {
      for (int c = 0; c < widths.length; c++) {
        String cell = line.get(c);
        text.append("| ").append(cell).append(" ".repeat(widths[c] - cell.length() + 1));
      }
      text.append("|\n");
    }
    return text.toString();
  }
}
