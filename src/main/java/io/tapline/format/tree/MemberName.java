package io.tapline.format.tree;

import static java.nio.charset.StandardCharsets.UTF_8;

/** A member's name to look for in a {@link RecordTree}. The letters A to Z match in either case. */
public final class MemberName {
  public static final int DIFFERENT = 0;
  public static final int OTHER_CASE = 1;
  public static final int EXACT = 2;

  private static final int LOWER_CASE = 0x20;

  /** See {@link #bit(byte[], int, int)}. */
  public final int bit;

  private final byte[] utf8;

  public MemberName(String name) {
    utf8 = name.getBytes(UTF_8);
    bit = bit(utf8, 0, utf8.length);
  }

  /** A one-bit digest of a name, by which an object rules out most names without a search. */
  public static int bit(byte[] bytes, int from, int to) {
    // A shift takes its distance modulo 32, which drops the letter's case.
    return from == to ? 1 : 1 << (bytes[from] + 3 * (to - from));
  }

  public int match(byte[] bytes, int from, int to) {
    if (to - from != utf8.length) {
      return DIFFERENT;
    }
    int match = EXACT;
    for (int i = 0; i < utf8.length; i++) {
      if (bytes[from + i] != utf8[i]) {
        int lower = utf8[i] | LOWER_CASE;
        if ((bytes[from + i] | LOWER_CASE) != lower || lower < 'a' || lower > 'z') {
          return DIFFERENT;
        }
        match = OTHER_CASE;
      }
    }
    return match;
  }
}
