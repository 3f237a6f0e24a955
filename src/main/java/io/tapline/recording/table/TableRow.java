package io.tapline.recording.table;

import static java.nio.charset.StandardCharsets.UTF_8;

import de.siegmar.fastcsv.reader.AbstractBaseCsvCallbackHandler;
import de.siegmar.fastcsv.reader.CsvReader;
import de.siegmar.fastcsv.reader.FieldMismatchStrategy;
import io.tapline.format.Limits;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.util.ArrayList;
import java.util.List;

/** The current row of a table: its cells, without the spaces around them. It is reused. */
final class TableRow extends AbstractBaseCsvCallbackHandler<TableRow> {
  /** As a separator, any run of spaces and tabs. */
  static final char SPACES = ' ';

  /** As many as a spreadsheet has. */
  static final int MAX_CELLS = 16_384;

  private final char separator;
  private final List<String> cells = new ArrayList<>();
  private int length;
  private int width;
  private boolean tooLarge;

  private TableRow(char separator) {
    this.separator = separator;
  }

  /** Every row, blank ones too. */
  @SuppressWarnings("removal") // Without it, one stray character after a quote ends the file.
  static CsvReader<TableRow> reader(InputStream in, char separator) {
    return CsvReader.builder()
        .fieldSeparator(separator == SPACES ? '\t' : separator)
        .skipEmptyLines(false)
        .extraFieldStrategy(FieldMismatchStrategy.IGNORE)
        .missingFieldStrategy(FieldMismatchStrategy.IGNORE)
        .allowExtraCharsAfterClosingQuote(true)
        .allowUnclosedQuote(false)
        .maxBufferSize(Limits.RECORD_BYTES)
        .build(new TableRow(separator), new InputStreamReader(in, UTF_8.newDecoder()));
  }

  long line() {
    return getStartingLineNumber();
  }

  /** The cells up to the last that is not empty. Any after those read as empty. */
  int width() {
    return width;
  }

  boolean isTooLarge() {
    return tooLarge;
  }

  String text(int cell) {
    return cell < width ? cells.get(cell) : "";
  }

  List<String> cells() {
    return List.copyOf(cells.subList(0, width));
  }

  @Override
  protected void handleBegin(long line) {
    cells.clear();
    length = 0;
    width = 0;
    tooLarge = false;
  }

  @Override
  protected void handleField(int index, char[] chars, int offset, int count, boolean quoted) {
    int end = offset + count;
    if (separator != SPACES) {
      add(chars, offset, end);
      return;
    }
    for (int from = offset, at = offset; at <= end; at++) {
      if (at == end || chars[at] == ' ') {
        if (at > from) {
          add(chars, from, at);
        }
        from = at + 1;
      }
    }
  }

  @Override
  protected TableRow buildRecord() {
    return this;
  }

  private void add(char[] chars, int start, int end) {
    int from = start;
    int to = end;
    while (from < to && isPadding(chars[from])) {
      from++;
    }
    while (from < to && isPadding(chars[to - 1])) {
      to--;
    }
    // Quotes that follow a space are not quotes to a CSV parser.
    if (from > start && to - from >= 2 && chars[from] == '"' && chars[to - 1] == '"') {
      from++;
      to--;
    }
    if (cells.size() == MAX_CELLS || length + to - from > Limits.RECORD_BYTES) {
      tooLarge |= from < to;
      return;
    }
    length += to - from;
    cells.add(new String(chars, from, to - from));
    width = from < to ? cells.size() : width;
  }

  private static boolean isPadding(char c) {
    return c == ' ' || c == '\t' || c == '\u00A0';
  }
}
