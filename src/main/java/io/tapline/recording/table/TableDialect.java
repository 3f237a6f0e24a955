package io.tapline.recording.table;

import static java.nio.charset.StandardCharsets.UTF_8;

import de.siegmar.fastcsv.reader.CsvParseException;
import io.tapline.config.TableSettings;
import io.tapline.format.Ascii;
import java.io.ByteArrayInputStream;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * How a table is laid out, as its first rows show.
 *
 * @param separator between cells; {@link TableRow#SPACES} for any run of spaces
 * @param header the columns' names; empty if the table has none
 * @param headerLine its line, from 1
 * @param skipped how many rows stand above the data: titles, the header and its units
 * @param rows the first rows of data
 */
public record TableDialect(
    char separator, List<String> header, long headerLine, int skipped, List<List<String>> rows) {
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
  static @Nullable TableDialect of(byte[] head, Predicate<String> isKnown, TableSettings given)
      throws CharacterCodingException {
    TableDialect best = null;
    long least = Long.MAX_VALUE;
    int end = examinedEnd(head, Objects.requireNonNullElse(given.header(), 0));
    String text = UTF_8.newDecoder().decode(ByteBuffer.wrap(head, 0, end)).toString();
    for (char separator : given.separator() == null ? SEPARATORS : new char[] {given.separator()}) {
      // A table of one column has no separator, for which a tab will do.
      if (separator == '\t' || given.separator() != null || text.indexOf(separator) >= 0) {
        List<Long> lines = new ArrayList<>();
        List<List<String>> rows = split(head, end, separator, lines);
        TableDialect layout = of(separator, rows, lines, isKnown, given.header());
        long cost = layout == null ? Long.MAX_VALUE : layout.cost(rows);
        if (cost < least || given.separator() != null) {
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

  private static int examinedEnd(byte[] head, int linesAbove) {
    int end = 0;
    for (int i = -linesAbove; i < (end < BYTES_EXAMINED ? ROWS_EXAMINED : MIN_ROWS_EXAMINED); i++) {
      end = Ascii.skipSpace(head, Ascii.lineEnd(head, end, head.length), head.length);
    }
    return end;
  }

  private static List<List<String>> split(byte[] head, int end, char separator, List<Long> lines) {
    List<List<String>> rows = new ArrayList<>();
    try {
      for (TableRow row : TableRow.reader(new ByteArrayInputStream(head, 0, end), separator)) {
        rows.add(row.cells());
        lines.add(row.line());
      }
    } catch (CsvParseException e) {
      // The head may end within quotes. If the file does, reading it will say so.
      return rows;
    }
    return rows;
  }

  private static @Nullable TableDialect of(
      char separator,
      List<List<String>> rows,
      List<Long> lines,
      Predicate<String> isKnown,
      @Nullable Integer headerLine) {
    int above =
        headerLine == null ? 0 : (int) lines.stream().filter(line -> line <= headerLine).count();
    int firstData = firstData(rows.subList(above, rows.size())) + above;
    if (firstData < above) {
      return null;
    }
    int header = headerLine == null ? header(rows, firstData, separator, isKnown) : above - 1;
    int skipped = header < 0 ? firstData : header + 1;
    while (header >= 0 && skipped < firstData && isUnits(rows.get(skipped), rows.get(firstData))) {
      skipped++;
    }
    while (header < 0 && skipped > 0 && isFaultyData(rows.get(skipped - 1), rows.get(firstData))) {
      skipped--;
    }
    List<List<String>> data =
        rows.subList(skipped, rows.size()).stream().filter(row -> !row.isEmpty()).toList();
    List<String> names = header < 0 ? List.of() : withoutCommentMark(rows.get(header), separator);
    return data.isEmpty()
        ? null
        : new TableDialect(separator, names, header < 0 ? 0 : lines.get(header), skipped, data);
  }

  /** Words, and only over columns of data. Any other row under the header is a faulty sample. */
  private static boolean isUnits(List<String> whole, List<String> data) {
    List<String> row = whole.subList(0, Math.min(whole.size(), data.size()));
    return data.size() > 1
        && (row.isEmpty() || count(row, CellKind.TEXT::equals) > 0)
        && count(row, CellKind::isData) == 0
        && IntStream.range(0, row.size())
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
    List<List<String>> later = withData.subList(2 * withData.size() / 3, withData.size());
    int width = later.stream().mapToInt(List::size).max().orElse(0);
    List<CellKind> kinds =
        IntStream.range(0, width).mapToObj(column -> CellKind.ofColumn(later, column)).toList();
    // Where the data leave the first column empty, a word in it labels a row of the preamble.
    boolean isIndented =
        2 * later.stream().filter(row -> row.getFirst().isEmpty()).count() > later.size();
    for (int i = 0; i < rows.size(); i++) {
      if (fits(rows.get(i), kinds)
          && !(isIndented && CellKind.of(rows.get(i).getFirst()) == CellKind.TEXT)) {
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
      long known = row.stream().filter(isKnown).distinct().count();
      long names = row.stream().filter(cell -> !cell.isEmpty()).distinct().count();
      int width = rows.get(firstData).size();
      boolean isComment = !row.isEmpty() && row.getFirst().startsWith("#") && known == 0;
      int size = isComment ? withoutCommentMark(row, separator).size() : width;
      if (size < width || (size > width && separator == TableRow.SPACES)) {
        continue;
      }
      int numbers = count(row, CellKind.NUMBER::equals);
      boolean hasDate = count(row, CellKind::isData) > numbers;
      // A preamble says "Time, Time" for each column, where a header says it once.
      long score =
          Math.min(names, width) + (known == row.stream().filter(isKnown).count() ? 2 * known : 0);
      boolean mayBeUnits =
          best >= 0
              && best == i - 1
              && (row.stream().allMatch(UNIT.asMatchPredicate())
                  || rows.get(best).stream().anyMatch(isKnown));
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
    if (separator == TableRow.SPACES && names.indexOf("#") == 0) {
      names.removeFirst();
    } else if (!names.isEmpty() && names.getFirst().matches("#\\h?\\S.*")) {
      names.set(0, names.get(0).substring(1).strip());
    }
    return names;
  }

  private static int count(List<String> row, Predicate<CellKind> test) {
    return (int) row.stream().map(CellKind::of).filter(test).count();
  }
}
