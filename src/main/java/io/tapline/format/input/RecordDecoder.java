package io.tapline.format.input;

import io.tapline.channel.Input;
import io.tapline.channel.Origin;
import io.tapline.channel.Reject.Reason;
import io.tapline.channel.Timed;
import io.tapline.config.InputSettings;
import io.tapline.config.InputSettings.Format;
import io.tapline.format.BadRecord;
import io.tapline.format.Decoder;
import io.tapline.format.Limits;
import io.tapline.format.RecordContext;
import io.tapline.format.binary.BinaryBlockDecoder;
import io.tapline.format.influx.LineProtocolDecoder;
import io.tapline.format.json.JsonDecoder;
import io.tapline.format.json.RecordTree;
import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Turns records into samples, blocks, controls and rejects. What a record gives does not depend on
 * the records before it. A decoder reuses its buffers, so each thread needs its own.
 */
public final class RecordDecoder {

  private final Decoder decoder;

  /** A decoder for the format that the settings name, or else for JSON. */
  public RecordDecoder(InputSettings settings) {
    this(settings, Objects.requireNonNullElse(settings.format(), Format.JSON));
  }

  /** A decoder for a format that a file's name or its first bytes have shown. */
  public RecordDecoder(InputSettings settings, Format format) {
    decoder =
        switch (format) {
          case JSON -> new JsonDecoder(new RecordTree(), settings);
          case INFLUX -> new LineProtocolDecoder(settings);
          case BINARY ->
              new BinaryBlockDecoder(
                  settings, new JsonDecoder(new RecordTree(), settings).controlsBeside(format));
          case CSV -> throw new IllegalArgumentException("a table has no records");
        };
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
    RecordContext context = new RecordContext(key, recordTime, origin, out);
    if (value != null) {
      decode(value, 0, value.length, context);
    }
    if (!context.hasGiven()) {
      context.reject(Reason.EMPTY, "the record is " + (value == null ? "a tombstone" : "empty"));
    }
  }

  /** Decodes part of a file, where a blank line or a comment gives nothing. */
  public void decode(byte[] bytes, int from, int to, RecordContext context) {
    context.show(bytes, from, to);
    try {
      if (to - from > Limits.RECORD_BYTES) {
        throw Limits.recordTooLarge();
      }
      decoder.decode(bytes, from, to, context);
    } catch (BadRecord fault) {
      context.reject(fault);
    }
  }
}
