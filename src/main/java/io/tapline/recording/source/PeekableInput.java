package io.tapline.recording.source;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.tapline.config.InputSettings;
import io.tapline.config.InputSettings.Format;
import java.io.BufferedInputStream;
import java.io.ByteArrayInputStream;
import java.io.File;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.Reader;
import java.io.SequenceInputStream;
import java.nio.charset.Charset;
import java.util.Arrays;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.apache.commons.io.ByteOrderMark;
import org.apache.commons.io.input.BOMInputStream;
import org.apache.commons.io.input.ProxyInputStream;
import org.apache.commons.io.input.ReaderInputStream;

/** A recording's bytes as UTF-8, with a head that can be examined before they are read. */
public final class PeekableInput implements AutoCloseable {
  private static final int HEAD_BYTES = 1 << 20;

  /** A pipe that keeps us waiting so long in all has a live writer, whose results are due. */
  private static final int PATIENCE_MILLIS = 150;

  private static final int POLL_MILLIS = 5;

  private final String file;
  private final InputSettings settings;
  private final InputStream in;
  private final byte[] head = new byte[HEAD_BYTES];
  private int length;
  private boolean ended;
  private int waitedMillis;

  private PeekableInput(String file, InputSettings settings, InputStream in) {
    this.file = file;
    this.settings = settings;
    this.in = in;
  }

  /** Opens a file, or standard input for "-". */
  public static PeekableInput open(String file, InputSettings settings, Runnable beforeWaiting)
      throws IOException {
    return new PeekableInput(file, settings, decoded(file, settings, beforeWaiting));
  }

  private static InputStream decoded(String file, InputSettings settings, Runnable beforeWaiting)
      throws IOException {
    InputStream raw = file.equals("-") ? System.in : new FileInputStream(file);
    BOMInputStream in =
        BOMInputStream.builder()
            .setInputStream(announcing(raw, beforeWaiting))
            .setByteOrderMarks(ByteOrderMark.UTF_8, ByteOrderMark.UTF_16LE, ByteOrderMark.UTF_16BE)
            .get();
    Charset charset = Charset.forName(in.hasBOM() ? in.getBOMCharsetName() : settings.encoding());
    if (charset.equals(UTF_8) || settings.format() == Format.BINARY) {
      return in;
    }
    InputStream bytes = new BufferedInputStream(in);
    bytes.mark(FileSignature.BYTES);
    byte[] start = bytes.readNBytes(FileSignature.BYTES);
    bytes.reset();
    if (FileSignature.WAV.starts(start) || FileSignature.AVRO.starts(start)) {
      return bytes;
    }
    // The decoders read UTF-8, as Kafka's records are.
    Reader text = new InputStreamReader(bytes, charset);
    return ReaderInputStream.builder().setReader(text).setCharset(UTF_8).get();
  }

  /** Adds to the head until it is full or the input ends or pauses; false if there was no more. */
  public boolean extendHead() throws IOException {
    int before = length;
    while (!ended && length < head.length && (length == before || isFlowing())) {
      int count = in.read(head, length, head.length - length);
      ended = count < 0;
      length += Math.max(count, 0);
    }
    return length > before;
  }

  public byte[] head() {
    return Arrays.copyOf(head, length);
  }

  /** The head, without a last line that may be incomplete. */
  public byte[] headLines() {
    byte[] bytes = head();
    int end = bytes.length;
    while (!ended && end > 0 && bytes[end - 1] != '\n' && bytes[end - 1] != '\r') {
      end--;
    }
    return Arrays.copyOf(bytes, end);
  }

  /** Everything, from the start. Only once. */
  public InputStream stream() {
    InputStream start = new ByteArrayInputStream(head());
    return ended ? start : new SequenceInputStream(start, in);
  }

  /** Another pass from the start, for looking ahead. Of a pipe, it has only the head. */
  public InputStream again() throws IOException {
    return isFile() ? decoded(file, settings, () -> {}) : new ByteArrayInputStream(headLines());
  }

  @Override
  public void close() throws IOException {
    in.close();
  }

  private boolean isFile() {
    return !file.equals("-") && new File(file).isFile();
  }

  private boolean isFlowing() throws IOException {
    for (; in.available() == 0 && !isFile(); waitedMillis += POLL_MILLIS) {
      if (waitedMillis >= PATIENCE_MILLIS) {
        return false;
      }
      LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(POLL_MILLIS));
    }
    return true;
  }

  /** Says when a read is about to block. */
  private static InputStream announcing(InputStream raw, Runnable beforeWaiting) {
    return new ProxyInputStream(raw) {
      @Override
      protected void beforeRead(int count) throws IOException {
        if (raw.available() == 0) {
          beforeWaiting.run();
        }
      }
    };
  }
}
