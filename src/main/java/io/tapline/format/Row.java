package io.tapline.format;

import static java.nio.charset.StandardCharsets.UTF_8;

import de.siegmar.fastcsv.reader.AbstractBaseCsvCallbackHandler;
import de.siegmar.fastcsv.reader.CsvReader;
import de.siegmar.fastcsv.reader.FieldMismatchStrategy;
import io.tapline.channel.Reject;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/** The current row of a table: its cells as UTF-8, without the spaces around them. It is reused. */
final class Row extends AbstractBaseCsvCallbackHandler<Row> {
  /** As a separator, any run of spaces and tabs. */
  static final char SPACES = ' ';

  /** As many as a spreadsheet has. */
  static final int MAX_CELLS = 16_384;

  private final char separator;
  private final int[] ends = new int[MAX_CELLS + 1];
  private byte[] bytes = new byte[1024];
  private int count;
  private int width;
  private boolean tooLarge;

  private Row(char separator) {
    this.separator = separator;
  }

  /** Every row, blank ones too. Bytes that are not UTF-8 become U+FFFD. */
  static CsvReader<Row> reader(InputStream in, char separator) {
    return CsvReader.builder()
        .fieldSeparator(separator == SPACES ? '\t' : separator)
        .skipEmptyLines(false)
        .extraFieldStrategy(FieldMismatchStrategy.IGNORE)
        .missingFieldStrategy(FieldMismatchStrategy.IGNORE)
        .allowExtraCharsAfterClosingQuote(true)
        .allowUnclosedQuote(false)
        .maxBufferSize(Limits.RECORD_BYTES)
        .build(new Row(separator), new InputStreamReader(in, UTF_8));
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

  byte[] bytes() {
    return bytes;
  }

  int from(int cell) {
    return ends[Math.min(cell, count)];
  }

  int to(int cell) {
    return ends[Math.min(cell + 1, count)];
  }

  String text(int cell) {
    return new String(bytes, from(cell), to(cell) - from(cell), UTF_8);
  }

  List<String> cells() {
    return IntStream.range(0, width).mapToObj(this::text).toList();
  }

  /** The start of the row, for a reject. */
  String payload() {
    StringBuilder text = new StringBuilder(text(0));
    for (int i = 1; i < width && text.length() < Reject.PAYLOAD_LENGTH; i++) {
      text.append(separator).append(text(i));
    }
    return text.toString();
  }

  @Override
  protected void handleBegin(long line) {
    count = 0;
    width = 0;
    tooLarge = false;
  }

  @Override
  protected void handleField(int index, char[] chars, int offset, int length, boolean quoted) {
    int end = offset + length;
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
  protected Row buildRecord() {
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
    if (count == MAX_CELLS || ends[count] + to - from > Limits.RECORD_BYTES) {
      tooLarge |= from < to;
      return;
    }
    ends[count + 1] = append(chars, from, to, ends[count]);
    count++;
    width = from < to ? count : width;
  }

  private int append(char[] chars, int from, int to, int at) {
    reserve(at + to - from);
    int all = 0;
    for (int i = from; i < to; i++) {
      all |= chars[i];
      bytes[at + i - from] = (byte) chars[i];
    }
    if (all <= Byte.MAX_VALUE) {
      return at + to - from;
    }
    byte[] utf8 = new String(chars, from, to - from).getBytes(UTF_8);
    reserve(at + utf8.length);
    System.arraycopy(utf8, 0, bytes, at, utf8.length);
    return at + utf8.length;
  }

  private void reserve(int size) {
    if (size > bytes.length) {
      bytes = Arrays.copyOf(bytes, Math.max(size, 2 * bytes.length));
    }
  }

  private static boolean isPadding(char c) {
    return c == ' ' || c == '\t' || c == '\u00A0' || c == '\uFEFF';
  }
}
