package io.tapline.format;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.Arrays;

/** Finds ASCII characters in bytes. */
public final class Ascii {
  /** Views bytes as little-endian longs, to work on eight at a time. */
  public static final VarHandle WORD =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);

  private static final byte[] MARK = "\uFEFF".getBytes(UTF_8);
  private static final long ONES = 0x0101010101010101L;
  private static final long HIGH_BITS = 0x8080808080808080L;

  private Ascii() {}

  public static boolean isDigit(int c) {
    return c >= '0' && c <= '9';
  }

  public static boolean isLetter(int c) {
    return (c | 0x20) >= 'a' && (c | 0x20) <= 'z';
  }

  public static boolean isSpace(int c) {
    return c <= ' ' && (c == ' ' || c == '\n' || c == '\r' || c == '\t');
  }

  public static int skipSpace(byte[] bytes, int from, int to) {
    int at = from;
    while (at < to && isSpace(bytes[at])) {
      at++;
    }
    return at;
  }

  /** The end without trailing spaces, or the NUL that a producer in C sends along. */
  public static int trimSpace(byte[] bytes, int from, int to) {
    int end = to;
    while (end > from && (isSpace(bytes[end - 1]) || bytes[end - 1] == 0)) {
      end--;
    }
    return end;
  }

  /** Whether the bytes are this lower-case word, in any letter case. */
  public static boolean isWord(byte[] bytes, int from, int to, String word) {
    boolean same = to - from == word.length();
    for (int i = 0; same && i < word.length(); i++) {
      same = (bytes[from + i] | 0x20) == word.charAt(i);
    }
    return same;
  }

  /**
   * Where a record's text starts: past spaces, and the byte-order mark of a producer on Windows.
   */
  public static int textStart(byte[] bytes, int from, int to) {
    boolean marked =
        from < to
            && bytes[from] == MARK[0]
            && Arrays.equals(bytes, from, Math.min(to, from + MARK.length), MARK, 0, MARK.length);
    return skipSpace(bytes, marked ? from + MARK.length : from, to);
  }

  /** The index of the first CR or LF, or {@code to}. */
  public static int lineEnd(byte[] bytes, int from, int to) {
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
  public static int plainTextEnd(byte[] bytes, int from, int to) {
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
