package io.tapline.format;

import io.tapline.channel.Input;
import io.tapline.channel.Origin;
import io.tapline.channel.Reject.Reason;
import io.tapline.channel.Timed;
import io.tapline.config.InputSettings;
import io.tapline.config.InputSettings.Format;
import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Turns records into samples, blocks, controls and rejects. What a record gives does not depend on
 * the records before it. A decoder reuses its buffers, so each thread needs its own.
 */
public final class RecordDecoder {
  /** A larger record is rejected unread. */
  public static final int MAX_BYTES = Limits.RECORD_BYTES;

  private final Format format;
  private final JsonRecords json;
  private final LineProtocol lineProtocol;
  private final BinaryBlocks binary;

  /** A decoder for the format that the settings name: JSON, unless it is influx or binary. */
  public RecordDecoder(InputSettings settings) {
    this(settings, Objects.requireNonNullElse(settings.format(), Format.JSON));
  }

  RecordDecoder(InputSettings settings, Format format) {
    Tree tree = new Tree();
    ChannelNames names = new ChannelNames();
    Blocks blocks = new Blocks(new Usable(settings));
    this.format = format;
    this.json = new JsonRecords(tree, names, blocks, settings);
    this.lineProtocol = new LineProtocol(tree);
    this.binary = new BinaryBlocks(names, blocks);
  }

  /**
   * Decodes one record. Whatever its bytes, it gives at least one input, and nothing is thrown but
   * what {@code out} throws.
   *
   * @param key names the channel if the value does not
   * @param value null for a tombstone
   * @param recordTime for samples that have no time of their own; may be {@link Timed#NO_TIME}
   */
  public void decode(
      byte @Nullable [] key,
      byte @Nullable [] value,
      long recordTime,
      Origin origin,
      Consumer<Input> out) {
    Envelope envelope = new Envelope(key, recordTime, origin, out);
    if (value != null) {
      decode(value, 0, value.length, envelope);
    }
    if (!envelope.hasGiven()) {
      envelope.reject(
          new Fault(Reason.EMPTY, "the record is " + (value == null ? "a tombstone" : "empty")));
    }
  }

  /** Decodes part of a file, where a blank line or a comment gives nothing. */
  void decode(byte[] bytes, int from, int to, Envelope envelope) {
    envelope.show(bytes, from, to);
    try {
      if (to - from > Limits.RECORD_BYTES) {
        throw Limits.recordTooLarge();
      }
      if (format == Format.BINARY && BinaryBlocks.startsAt(bytes, from, to)) {
        binary.read(bytes, from, to, envelope);
        return;
      }
      int start = Ascii.skipSpace(bytes, Ascii.afterByteOrderMark(bytes, from, to), to);
      if (start < to) {
        readText(bytes, start, Ascii.trimSpace(bytes, start + 1, to), envelope);
      }
    } catch (Fault fault) {
      envelope.reject(fault);
    }
  }

  /** Whether an array that starts with this JSON has to be decoded whole. */
  boolean startsPack(byte[] element) {
    return json.startsPack(element);
  }

  private void readText(byte[] bytes, int from, int to, Envelope envelope) throws Fault {
    byte first = bytes[from];
    if (format == Format.JSON || format == Format.CSV) {
      json.read(bytes, from, to, envelope);
      if (!envelope.hasGiven()) {
        throw new Fault(Reason.NO_VALUE, "the record holds no numeric reading");
      }
    } else if (format == Format.INFLUX
        && first != '{'
        && first != '['
        && first != 0
        && !BinaryBlocks.startsAt(bytes, from, to)) {
      readLines(bytes, from, to, envelope);
    } else if (first != '{' || !json.readControl(bytes, from, to, envelope)) {
      throw Lookalikes.fault(bytes, from, to, format);
    }
  }

  private void readLines(byte[] bytes, int from, int to, Envelope envelope) {
    int start = from;
    while (start < to) {
      int end = Ascii.lineEnd(bytes, start, to);
      if (bytes[start] != '#') {
        envelope.show(bytes, start, end);
        try {
          lineProtocol.parse(bytes, start, Ascii.trimSpace(bytes, start, end));
          json.metrics().read(Tree.ROOT, envelope);
        } catch (Fault fault) {
          envelope.reject(fault);
        }
      }
      start = Ascii.skipSpace(bytes, end, to);
    }
  }
}
