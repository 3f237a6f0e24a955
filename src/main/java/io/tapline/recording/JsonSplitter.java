package io.tapline.recording;

import io.tapline.channel.Input;
import io.tapline.format.Ascii;
import io.tapline.format.Limits;
import io.tapline.format.RecordContext;
import io.tapline.format.input.RecordDecoder;
import io.tapline.recording.source.PeekableInput;
import io.tapline.recording.source.UnreadableFileException;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.function.Consumer;

/**
 * Cuts a file of JSON that is indented, or is one long array, into records. Each top-level value is
 * one, and so is each element of a top-level array, unless that is a SenML pack. It looks only at
 * brackets and quotes, and leaves all else to the decoder.
 */
final class JsonSplitter {
  private final RecordDecoder decoder;
  private final Consumer<Input> out;
  private final ByteArrayOutputStream record = new ByteArrayOutputStream();
  private long line = 1;
  private long recordLine;
  private int depth;

  /** The depth at which records lie: 1 inside a top-level array. */
  private int outerDepth;

  private boolean isFirstElement;
  private boolean inText;
  private boolean escaped;

  JsonSplitter(RecordDecoder decoder, Consumer<Input> out) {
    this.decoder = decoder;
    this.out = out;
  }

  /** Whether the first value goes on past its line, or past the head, and is not just cut off. */
  static boolean spansLines(PeekableInput source) {
    byte[] head = source.head();
    int start = Ascii.skipSpace(head, 0, head.length);
    int end = Ascii.lineEnd(head, start, head.length);
    int next = Ascii.skipSpace(head, end, head.length);
    if (start == end || (head[start] != '[' && head[start] != '{')) {
      return false;
    }
    byte last = head[Ascii.trimSpace(head, start, end) - 1];
    if (next == head.length) {
      return head[start] == '[' && (last == '[' || source.headLines().length == 0);
    }
    if (head[start] == '{' && areWholeLines(head, next)) {
      return false;
    }
    return head[start] == '['
        ? last == '[' || last == '{' || last == ',' || head[next] == ',' || head[next] == ']'
        : last == '[' || ((last == '{' || last == ',') && head[next] == '"');
  }

  /** Whether the next lines are an object each, with no commas between them. */
  private static boolean areWholeLines(byte[] head, int from) {
    int end = Ascii.lineEnd(head, from, head.length);
    int next = Ascii.skipSpace(head, end, head.length);
    return head[from] == '{'
        && head[Ascii.trimSpace(head, from, end) - 1] == '}'
        && (next == head.length || head[next] == '{');
  }

  void read(InputStream in) throws IOException {
    byte[] buffer = new byte[1 << 16];
    for (int count = in.read(buffer); count >= 0; count = in.read(buffer)) {
      for (int i = 0; i < count; i++) {
        take(buffer[i]);
      }
    }
    if (depth > 0 || inText) {
      throw unreadable("is cut off");
    }
    endRecord();
  }

  private void take(byte c) throws UnreadableFileException {
    line += c == '\n' ? 1 : 0;
    if (inText) {
      inText = escaped || c != '"';
      escaped = !escaped && c == '\\';
      add(c);
    } else if (depth == 0 && c == '[') {
      endRecord();
      depth = outerDepth = 1;
      isFirstElement = true;
    } else if (depth == outerDepth && (c == ',' || c == ']' || c == '}')) {
      endElement(c);
    } else if (record.size() > 0 || !Ascii.isSpace(c)) {
      add(c);
      inText = c == '"';
      depth += c == '{' || c == '[' ? 1 : c == '}' || c == ']' ? -1 : 0;
      if (depth == 0 && (c == '}' || c == ']' || c == '\n')) {
        endRecord();
      }
    }
  }

  private void endElement(byte c) throws UnreadableFileException {
    if (outerDepth == 0 || c == '}') {
      throw unreadable("has a stray " + (char) c);
    }
    byte[] element = record.toByteArray();
    if (isFirstElement && element.length > 0 && c == ',' && decoder.startsPack(element)) {
      // The rest of the array joins this record.
      record.reset();
      record.write('[');
      record.writeBytes(element);
      record.write(c);
      outerDepth = 0;
    } else {
      endRecord();
      depth = outerDepth = c == ',' ? 1 : 0;
    }
    isFirstElement = false;
  }

  /** One byte past the limit is enough for the decoder to reject the record. */
  private void add(byte c) {
    recordLine = record.size() == 0 ? line : recordLine;
    if (record.size() <= Limits.RECORD_BYTES) {
      record.write(c);
    }
  }

  private void endRecord() {
    decoder.decode(record.toByteArray(), 0, record.size(), RecordContext.ofLine(recordLine, out));
    record.reset();
  }

  private UnreadableFileException unreadable(String fault) {
    return new UnreadableFileException("its JSON " + fault + " on line " + line);
  }
}
