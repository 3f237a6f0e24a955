package io.tapline.format;

import ch.randelshofer.fastdoubleparser.JavaDoubleParser;

/** Reads decimal numbers from bytes, each to the nearest double. */
public final class NumberScanner {
  /** So many digits are an exact double, as are these powers, so one division rounds rightly. */
  private static final int EXACT_DIGITS = 15;

  /** So many fit 64 bits, which covers a time in nanoseconds. */
  private static final int LONG_DIGITS = 19;

  private static final double[] POWERS_OF_TEN = {
    1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15
  };

  /** Longer than any double needs. */
  private final byte[] cell = new byte[64];

  private double value;

  /** The number that {@link #scan} last passed over. */
  public double value() {
    return value;
  }

  /** Reads the number that starts at {@code from}; returns where it ends, or -1 if none does. */
  public int scan(byte[] bytes, int from, int to) {
    if (from >= to) {
      return -1;
    }
    // Signs come at random, so arithmetic is cheaper here than a branch.
    int minus = (((bytes[from] & 0xFF) ^ '-') - 1) >>> 31;
    int start = from + (bytes[from] == '+' ? 1 : minus);
    long digits = 0;
    int point = -1;
    int at = start;
    for (; at < to; at++) {
      int digit = bytes[at] - '0';
      if (digit >= 0 && digit <= 9) {
        digits = digits * 10 + digit;
      } else if (digit == '.' - '0' && point < 0) {
        point = at;
      } else {
        break;
      }
    }
    int count = at - start - (point < 0 ? 0 : 1);
    if (count == 0) {
      return -1;
    }
    boolean isExact = count <= EXACT_DIGITS || (point < 0 && count <= LONG_DIGITS && digits >= 0);
    if (!isExact || (at < to && (bytes[at] | 0x20) == 'e')) {
      return scanInFull(bytes, from, afterExponent(bytes, at, to));
    }
    value = digits / POWERS_OF_TEN[point < 0 ? 0 : at - point - 1] * (1 - 2 * minus);
    return at;
  }

  /** The number, boolean, on or off that is all there is between spaces, or NaN. */
  public double parse(byte[] bytes, int from, int to) {
    int start = Ascii.skipSpace(bytes, from, to);
    int end = Ascii.trimSpace(bytes, start, to);
    if (scan(bytes, start, end) == end) {
      return value;
    }
    if (Ascii.isWord(bytes, start, end, "true") || Ascii.isWord(bytes, start, end, "on")) {
      return 1;
    }
    return Ascii.isWord(bytes, start, end, "false") || Ascii.isWord(bytes, start, end, "off")
        ? 0
        : Double.NaN;
  }

  /** The same for a short text, which may have a comma in place of the point. */
  public double parse(String text, char decimalMark) {
    if (text.length() > cell.length) {
      return Double.NaN;
    }
    for (int i = 0; i < text.length(); i++) {
      char c = text.charAt(i);
      cell[i] = (byte) (c == decimalMark ? '.' : c == '.' || c > Byte.MAX_VALUE ? '?' : c);
    }
    return parse(cell, 0, text.length());
  }

  private int scanInFull(byte[] bytes, int from, int end) {
    value = JavaDoubleParser.parseDouble(bytes, from, end - from);
    return end;
  }

  private static int afterExponent(byte[] bytes, int at, int to) {
    if (at + 1 >= to || (bytes[at] | 0x20) != 'e') {
      return at;
    }
    int digits = at + (bytes[at + 1] == '-' || bytes[at + 1] == '+' ? 2 : 1);
    int end = digits;
    while (end < to && Ascii.isDigit(bytes[end])) {
      end++;
    }
    return end > digits ? end : at;
  }
}
