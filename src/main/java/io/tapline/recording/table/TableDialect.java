package io.tapline.recording.table;

import static java.nio.charset.StandardCharsets.UTF_8;

import de.siegmar.fastcsv.reader.CsvParseException;
import io.tapline.format.Ascii;
import java.io.ByteArrayInputStream;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * How a table is laid out, as its first rows show.
 *
 * @param separator between cells; {@link TableRow#SPACES} for any run of spaces
 * @param header the columns' names; empty if the table has none
 * @param skipped how many rows stand above the data: titles, the header and its units
 * @param rows the first rows of data
 */
public record TableDialect(
    char separator, List<String> header, int skipped, List<List<String>> rows) {
  public static final int ROWS_EXAMINED = 200;

  /** Keeps a very wide table quick to start: past this, only ten rows are examined. */
  private static final int BYTES_EXAMINED = 16_384;

  private static final int MIN_ROWS_EXAMINED = 10;

  /** Of those that split a table equally well, the first is taken. */
  private static final char[] SEPARATORS = {'\t', ';', '|', ',', TableRow.SPACES};

  private static final Pattern UNIT = Pattern.compile("[(\\[].*[)\\]]|[^/]{0,4}(/.{1,3})?");

  /**
   * The layout under which the most text is numbers and dates, or null if there are none.
   *
   * @param isKnown tells the column names that mean something to Tapline
   */
  static @Nullable TableDialect of(byte[] head, Predicate<String> isKnown)
      throws CharacterCodingException {
    TableDialect best = null;
    long least = Long.MAX_VALUE;
    int end = examinedEnd(head);
    String text = UTF_8.newDecoder().decode(ByteBuffer.wrap(head, 0, end)).toString();
    for (char separator : SEPARATORS) {
      // A table of one column has no separator, for which a tab will do.
      if (separator == '\t' || text.indexOf(separator) >= 0) {
        List<List<String>> rows = split(head, end, separator);
        TableDialect layout = of(separator, rows, isKnown);
        long cost = layout == null ? Long.MAX_VALUE : layout.cost(rows);
        if (cost < least) {
          best = layout;
          least = cost;
        }
      }
    }
    return best;
  }

  int width() {
    return header.isEmpty() ? dataWidth() : header.size();
  }

  /** The width of the typical row of data. */
  private int dataWidth() {
    return rows.stream().mapToInt(List::size).sorted().toArray()[rows.size() / 2];
  }

  /** Counts the characters that are not data. Small penalties settle ties. */
  private long cost(List<List<String>> all) {
    long text = 0;
    for (List<String> row : all) {
      for (String cell : row) {
        text += CellKind.of(cell) == CellKind.TEXT ? cell.replace(" ", "").length() : 0;
      }
    }
    boolean splitsNothing = dataWidth() == 1;
    if (splitsNothing && separator == TableRow.SPACES) {
      return Long.MAX_VALUE;
    }
    boolean splitsOnlyData = header.size() == 1 && !splitsNothing;
    return 4 * text + (splitsOnlyData ? 2 : splitsNothing ? 1 : 0);
  }

  private static int examinedEnd(byte[] head) {
    int end = 0;
    for (int i = 0; i < (end < BYTES_EXAMINED ? ROWS_EXAMINED : MIN_ROWS_EXAMINED); i++) {
      end = Ascii.skipSpace(head, Ascii.lineEnd(head, end, head.length), head.length);
    }
    return end;
  }

  private static List<List<String>> split(byte[] head, int end, char separator) {
    List<List<String>> rows = new ArrayList<>();
    try {
      for (TableRow row : TableRow.reader(new ByteArrayInputStream(head, 0, end), separator)) {
        rows.add(row.cells());
      }
    } catch (CsvParseException e) {
      // The head may end within quotes. If the file does, reading it will say so.
      return rows;
    }
    return rows;
  }

  private static @Nullable TableDialect of(
      char separator, List<List<String>> rows, Predicate<String> isKnown) {
    int firstData = firstData(rows);
    if (firstData < 0) {
      return null;
    }
    int header = header(rows, firstData, separator, isKnown);
    int skipped = header < 0 ? firstData : header + 1;
    if (header >= 0 && skipped < firstData && isUnits(rows.get(skipped), rows.get(firstData))) {
      skipped++;
    }
    while (header < 0 && skipped > 0 && isFaultyData(rows.get(skipped - 1), rows.get(firstData))) {
      skipped--;
    }
    List<List<String>> data =
        rows.subList(skipped, rows.size()).stream().filter(row -> !row.isEmpty()).toList();
    List<String> names = header < 0 ? List.of() : withoutCommentMark(rows.get(header), separator);
    return data.isEmpty() ? null : new TableDialect(separator, names, skipped, data);
  }

  /** Words, and only over columns of data. Any other row under the header is a faulty sample. */
  private static boolean isUnits(List<String> row, List<String> data) {
    return data.size() > 1
        && count(row, CellKind.TEXT::equals) > 0
        && count(row, CellKind::isData) == 0
        && IntStream.range(0, Math.min(row.size(), data.size()))
            .allMatch(i -> row.get(i).isEmpty() || CellKind.of(data.get(i)) != CellKind.TEXT);
  }

  private static boolean isFaultyData(List<String> row, List<String> data) {
    return row.size() == data.size()
        && !row.get(0).startsWith("#")
        && count(row, CellKind.TEXT::equals) < row.size();
  }

  /** The first row that is like the later ones; a title or "Rate,1000" above the table is not. */
  private static int firstData(List<List<String>> rows) {
    List<List<String>> withData =
        rows.stream().filter(row -> count(row, CellKind::isData) > 0).toList();
    List<List<String>> later = withData.subList(withData.size() / 2, withData.size());
    int width = later.stream().mapToInt(List::size).max().orElse(0);
    List<CellKind> kinds =
        IntStream.range(0, width).mapToObj(column -> CellKind.ofColumn(later, column)).toList();
    for (int i = 0; i < rows.size(); i++) {
      if (fits(rows.get(i), kinds)) {
        return i;
      }
    }
    return withData.isEmpty() ? -1 : rows.indexOf(withData.get(0));
  }

  private static boolean fits(List<String> row, List<CellKind> kinds) {
    int alike = 0;
    int unlike = 0;
    for (int i = 0; i < Math.min(row.size(), kinds.size()); i++) {
      CellKind kind = CellKind.of(row.get(i));
      if (kinds.get(i).isData() && kind != CellKind.BLANK) {
        alike += kind == kinds.get(i) ? 1 : 0;
        unlike += kind == kinds.get(i) ? 0 : 1;
      }
    }
    return alike > 0 && unlike == 0;
  }

  /** The row that names most columns, or -1. A known name counts most. */
  private static int header(
      List<List<String>> rows, int firstData, char separator, Predicate<String> isKnown) {
    int best = -1;
    long most = 0;
    for (int i = 0; i < firstData; i++) {
      List<String> row = rows.get(i);
      long known = row.stream().filter(isKnown).count();
      long names = row.stream().filter(cell -> !cell.isEmpty()).distinct().count();
      boolean isComment = !row.isEmpty() && row.get(0).startsWith("#") && known == 0;
      if (isComment && withoutCommentMark(row, separator).size() != rows.get(firstData).size()) {
        continue;
      }
      int numbers = count(row, CellKind.NUMBER::equals);
      boolean hasDate = count(row, CellKind::isData) > numbers;
      long score = Math.min(names, rows.get(firstData).size()) + 2 * known;
      boolean mayBeUnits = best == i - 1 && row.stream().allMatch(UNIT.asMatchPredicate());
      if (!hasDate
          && (known > 0 || count(row, CellKind.TEXT::equals) > numbers)
          && (score > most || (score == most && !mayBeUnits))) {
        best = i;
        most = score;
      }
    }
    return best;
  }

  /** NumPy and gnuplot write the header as a comment. */
  private static List<String> withoutCommentMark(List<String> row, char separator) {
    List<String> names = new ArrayList<>(row);
    if (separator == TableRow.SPACES && names.get(0).equals("#")) {
      names.remove(0);
    } else if (names.get(0).startsWith("# ")) {
      names.set(0, names.get(0).substring(1).strip());
    }
    return names;
  }

  private static int count(List<String> row, Predicate<CellKind> test) {
    return (int) row.stream().map(CellKind::of).filter(test).count();
  }
}
