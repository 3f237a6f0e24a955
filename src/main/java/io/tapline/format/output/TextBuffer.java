package io.tapline.format.output;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.io.JsonStringEncoder;
import com.fasterxml.jackson.core.io.NumberOutput;
import java.io.IOException;
import java.io.OutputStream;
import java.util.Arrays;

/** A reusable buffer that text, and numbers as JSON writes them, are appended to. */
final class TextBuffer {
  private static final byte[] NULL = literal("null");

  /** Beyond this, thousandths would not fit a long. */
  private static final double MAX_ROUNDED = 1e15;

  private final Digits digits = new Digits();
  private byte[] bytes = new byte[1024];
  private int size;

  static byte[] literal(String json) {
    return json.getBytes(UTF_8);
  }

  boolean isEmpty() {
    return size == 0;
  }

  void clear() {
    size = 0;
  }

  byte[] toBytes() {
    return Arrays.copyOf(bytes, size);
  }

  @Override
  public String toString() {
    return new String(bytes, 0, size, UTF_8);
  }

  void writeTo(OutputStream out) throws IOException {
    out.write(bytes, 0, size);
  }

  TextBuffer raw(byte[] json) {
    reserve(json.length);
    System.arraycopy(json, 0, bytes, size, json.length);
    size += json.length;
    return this;
  }

  TextBuffer raw(char ascii) {
    reserve(1);
    bytes[size++] = (byte) ascii;
    return this;
  }

  /** A JSON string. */
  TextBuffer text(String text) {
    reserve(text.length() + 1);
    bytes[size++] = '"';
    for (int i = 0; i < text.length(); i++) {
      char c = text.charAt(i);
      if (c < ' ' || c > '~' || c == '"' || c == '\\') {
        return raw(new String(JsonStringEncoder.getInstance().quoteAsString(text)).getBytes(UTF_8))
            .raw('"');
      }
      bytes[size + i] = (byte) c;
    }
    size += text.length();
    return raw('"');
  }

  TextBuffer integer(long number) {
    reserve(Digits.MAX_LENGTH);
    size = NumberOutput.outputLong(number, bytes, size);
    return this;
  }

  /** A number that reads back the same; null for NaN and the infinities, which JSON lacks. */
  TextBuffer number(double number) {
    if (!Double.isFinite(number)) {
      return nothing();
    }
    reserve(Digits.MAX_LENGTH);
    size = digits.write(number, bytes, size);
    return this;
  }

  /** A number to three decimals. */
  TextBuffer rounded(double number) {
    if (!(number >= 0 && number < MAX_ROUNDED)) {
      return number(number);
    }
    long thousandths = (long) (number * 1000 + 0.5);
    int fraction = (int) (thousandths % 1000);
    integer(thousandths / 1000);
    bytes[size] = '.';
    bytes[size + 1] = (byte) ('0' + fraction / 100);
    bytes[size + 2] = (byte) ('0' + fraction / 10 % 10);
    bytes[size + 3] = (byte) ('0' + fraction % 10);
    size += 4;
    return this;
  }

  TextBuffer nothing() {
    return raw(NULL);
  }

  private void reserve(int more) {
    if (size + more > bytes.length) {
      bytes = Arrays.copyOf(bytes, Math.max(size + more, 2 * bytes.length));
    }
  }
}
