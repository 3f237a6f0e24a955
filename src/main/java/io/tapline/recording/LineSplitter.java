package io.tapline.recording;

import io.tapline.channel.Input;
import io.tapline.format.Ascii;
import io.tapline.format.Limits;
import io.tapline.format.RecordContext;
import io.tapline.format.influx.LineProtocolDecoder;
import io.tapline.format.input.RecordDecoder;
import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;
import java.util.function.Consumer;

/** A file with one record on each line. A line past the limit is rejected without being held. */
final class LineSplitter {
  private final InputStream in;
  private final RecordDecoder decoder;
  private final boolean isLineProtocol;
  private final Consumer<Input> out;
  private byte[] buffer = new byte[1 << 16];
  private int start;
  private int size;
  private long number = 1;
  private boolean afterReturn;
  private boolean skipping;

  /** Line breaks that the present record has had, within a string field of line protocol. */
  private int innerBreaks;

  LineSplitter(InputStream in, RecordDecoder decoder, boolean isLineProtocol, Consumer<Input> out) {
    this.isLineProtocol = isLineProtocol;
    this.in = in;
    this.decoder = decoder;
    this.out = out;
  }

  void read() throws IOException {
    int count;
    while ((count = in.read(buffer, size, buffer.length - size)) >= 0) {
      int end = Ascii.lineEnd(buffer, size, size + count);
      size += count;
      for (; end < size; end = Ascii.lineEnd(buffer, end + 1, size)) {
        if (goesOn(end)) {
          innerBreaks += buffer[end] == '\n' ? 1 : 0;
        } else {
          endLine(end);
        }
      }
      makeRoom();
    }
    decode(size);
  }

  private boolean goesOn(int end) {
    return isLineProtocol
        && !skipping
        && innerBreaks < LineProtocolDecoder.MAX_LINE_BREAKS
        && LineProtocolDecoder.endsInString(buffer, start, end);
  }

  private void endLine(int end) {
    boolean completesCrLf = afterReturn && end == start && buffer[end] == '\n' && !skipping;
    if (!completesCrLf) {
      decode(end);
      number += 1 + innerBreaks;
      innerBreaks = 0;
    }
    afterReturn = buffer[end] == '\r';
    skipping = false;
    start = end + 1;
  }

  private void decode(int end) {
    if (!skipping) {
      decoder.decode(buffer, start, end, RecordContext.ofLine(number, out));
    }
  }

  private void makeRoom() {
    if (skipping || size - start > Limits.RECORD_BYTES) {
      decode(size);
      skipping = true;
      start = size;
    }
    if (start > 0) {
      size -= start;
      System.arraycopy(buffer, start, buffer, 0, size);
      start = 0;
    } else if (size == buffer.length) {
      buffer = Arrays.copyOf(buffer, Math.min(2 * size, Limits.RECORD_BYTES + 1));
    }
  }
}
