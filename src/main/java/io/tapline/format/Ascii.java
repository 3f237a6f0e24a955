package io.tapline.format;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;

/** Finds ASCII characters in bytes. */
final class Ascii {
  /** Views bytes as little-endian longs, to work on eight at a time. */
  static final VarHandle WORD =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);

  private static final long ONES = 0x0101010101010101L;
  private static final long HIGH_BITS = 0x8080808080808080L;

  private Ascii() {}

  static boolean isDigit(int c) {
    return c >= '0' && c <= '9';
  }

  static boolean isLetter(int c) {
    return (c | 0x20) >= 'a' && (c | 0x20) <= 'z';
  }

  static boolean isSpace(int c) {
    return c <= ' ' && (c == ' ' || c == '\n' || c == '\r' || c == '\t');
  }

  static int skipSpace(byte[] bytes, int from, int to) {
    int at = from;
    while (at < to && isSpace(bytes[at])) {
      at++;
    }
    return at;
  }

  /** The end without trailing spaces, or the NUL that a producer in C sends along. */
  static int trimSpace(byte[] bytes, int from, int to) {
    int end = to;
    while (end > from && (isSpace(bytes[end - 1]) || bytes[end - 1] == 0)) {
      end--;
    }
    return end;
  }

  /** Passes over UTF-8's byte-order mark, if it is there. */
  static int afterByteOrderMark(byte[] bytes, int from, int to) {
    boolean marked =
        to - from >= 3
            && bytes[from] == (byte) 0xEF
            && bytes[from + 1] == (byte) 0xBB
            && bytes[from + 2] == (byte) 0xBF;
    return marked ? from + 3 : from;
  }

  /** The index of the first CR or LF, or {@code to}. */
  static int lineEnd(byte[] bytes, int from, int to) {
    int at = from;
    while (at < to) {
      if (at + Long.BYTES <= to) {
        long found = below((long) WORD.get(bytes, at), '\r' + 1);
        if (found == 0) {
          at += Long.BYTES;
          continue;
        }
        at += Long.numberOfTrailingZeros(found) / Byte.SIZE;
      }
      if (bytes[at] == '\n' || bytes[at] == '\r') {
        return at;
      }
      at++;
    }
    return to;
  }

  /** The index of the first quote, backslash or control character, or {@code to}. */
  static int plainTextEnd(byte[] bytes, int from, int to) {
    int at = from;
    for (; at + Long.BYTES <= to; at += Long.BYTES) {
      long word = (long) WORD.get(bytes, at);
      long found = below(word, ' ') | below(word ^ '"' * ONES, 1) | below(word ^ '\\' * ONES, 1);
      if (found != 0) {
        return at + Long.numberOfTrailingZeros(found) / Byte.SIZE;
      }
    }
    while (at < to && bytes[at] != '"' && bytes[at] != '\\' && (bytes[at] & 0xFF) >= ' ') {
      at++;
    }
    return at;
  }

  /** Zero if no byte is below the limit; otherwise its lowest set bit lies in the first that is. */
  private static long below(long word, int limit) {
    return (word - limit * ONES) & ~word & HIGH_BITS;
  }
}
