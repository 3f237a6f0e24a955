package io.tapline.format;

import io.tapline.channel.Reject.Reason;
import io.tapline.config.InputSettings.Format;
import java.util.Arrays;

/** Says what a record seems to be, when it is not what {@code input.format} says. */
public final class WrongFormatHint {
  private static final int BYTES_EXAMINED = 1024;
  private static final byte[] MAGIC = {'T', 'A', 'P', 'B'};

  private WrongFormatHint() {}

  public static BadRecord fault(byte[] bytes, int from, int to, Format expected) {
    if (bytes[from] == 0) {
      return new BadRecord(
          Reason.WRONG_FORMAT,
          "the record starts with a zero byte, as Avro and Protobuf from a schema registry do;"
              + " set input.format and input.registry.url");
    }
    if (isBlock(bytes, from, to)) {
      return looksLike("a binary block", "binary");
    }
    if (bytes[from] == '{' || bytes[from] == '[') {
      return looksLike("JSON", "json");
    }
    if (isLineProtocol(bytes, from, to)) {
      return looksLike("Influx line protocol", "influx");
    }
    return new BadRecord(
        Reason.MALFORMED,
        switch (expected) {
          case BINARY -> "the record does not start with TAPB, as a binary block does";
          case AVRO, PROTOBUF ->
              "the record names no schema of the registry; for bare records, set input.schema instead";
          default -> "the record is neither JSON nor a number";
        });
  }

  /** Whether a binary block's magic is there, and after it a version byte, which no text has. */
  public static boolean isBlock(byte[] bytes, int from, int to) {
    return to - from > MAGIC.length
        && Arrays.equals(bytes, from, from + MAGIC.length, MAGIC, 0, MAGIC.length)
        && (bytes[from + MAGIC.length] & 0xFF) < '\t';
  }

  /** Whether the text starts with a word, a space, and a name that is given a value. */
  public static boolean isLineProtocol(byte[] bytes, int from, int to) {
    int end = Ascii.lineEnd(bytes, from, Math.min(to, from + BYTES_EXAMINED));
    int spaces = 0;
    for (int at = from; at < end - 1 && spaces < 2; at++) {
      if (bytes[at] == '\\') {
        at++;
      } else if (bytes[at] == ' ') {
        spaces++;
      } else if (bytes[at] == '=' && spaces == 1) {
        return bytes[at - 1] != ' ';
      }
    }
    return false;
  }

  private static BadRecord looksLike(String what, String format) {
    return new BadRecord(
        Reason.WRONG_FORMAT, "the record looks like " + what + "; set input.format: " + format);
  }
}
