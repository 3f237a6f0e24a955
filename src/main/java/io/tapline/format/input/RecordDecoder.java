package io.tapline.format.input;

import io.tapline.channel.Input;
import io.tapline.channel.Reject.Reason;
import io.tapline.config.InputSettings;
import io.tapline.config.InputSettings.Format;
import io.tapline.config.Settings;
import io.tapline.format.Advice;
import io.tapline.format.BadRecord;
import io.tapline.format.Decoder;
import io.tapline.format.KafkaRecord;
import io.tapline.format.Limits;
import io.tapline.format.RecordContext;
import io.tapline.format.binary.BinaryBlockDecoder;
import io.tapline.format.influx.LineProtocolDecoder;
import io.tapline.format.json.JsonDecoder;
import io.tapline.format.schema.Schemas;
import io.tapline.format.shape.Shapes;
import io.tapline.format.sparkplug.SparkplugDecoder;
import io.tapline.format.time.TimeParser.Numbers;
import io.tapline.format.tree.TreeWriter;
import java.util.Objects;
import java.util.function.Consumer;

/**
 * Turns records into samples, blocks, controls and rejects. What a Kafka record gives does not
 * depend on the records before it. A decoder reuses its buffers, so each thread needs its own.
 */
public final class RecordDecoder implements AutoCloseable {
  private final Shapes shapes;
  private final TreeWriter writer;
  private final Schemas schemas;
  private final KeyDecoder keys;
  private final Decoder decoder;
  private final boolean namesByTopic;

  /**
   * A decoder for a job's topics.
   *
   * @param advice takes what the user should know, from any thread
   */
  public RecordDecoder(Settings settings, Consumer<String> advice) {
    this(
        settings.input(),
        Objects.requireNonNullElse(settings.input().format(), Format.JSON),
        settings.kafka().hasSeveralInputs(),
        advice);
  }

  /** A decoder for a format that a file's name or its first bytes have shown. */
  public RecordDecoder(InputSettings settings, Format format, Consumer<String> advice) {
    this(settings, format, false, advice);
  }

  private RecordDecoder(
      InputSettings settings, Format format, boolean namesByTopic, Consumer<String> advice) {
    this.namesByTopic = namesByTopic;
    shapes =
        new Shapes(
            settings, format == Format.INFLUX ? Numbers.NANOS : Numbers.MILLIS, new Advice(advice));
    writer = new TreeWriter(shapes.tree);
    schemas = new Schemas(settings, format, advice);
    keys = new KeyDecoder(schemas);
    JsonDecoder json = new JsonDecoder(shapes);
    Decoder controls = json.controlsBeside(format);
    decoder =
        switch (format) {
          case JSON -> withSchemas(json);
          case AVRO, PROTOBUF -> orControl(controls, withSchemas(controls));
          case SPARKPLUG -> orControl(controls, new SparkplugDecoder());
          case INFLUX -> new LineProtocolDecoder(shapes);
          case BINARY -> tagged(new BinaryBlockDecoder(settings, controls));
          case CSV -> throw new IllegalArgumentException("a table has no records");
        };
  }

  /** Whether {@link #decode} would not have to wait for a schema registry. */
  public boolean isReady(KafkaRecord record) {
    return schemas.isReady(record);
  }

  /** Decodes one record. Whatever its bytes, nothing is thrown but what {@code out} throws. */
  public void decode(KafkaRecord record, Consumer<Input> out) {
    RecordContext context = new RecordContext(record, out);
    if (namesByTopic) {
      context.nameByTopic();
    }
    if (record.key() != null && record.key().length > 0) {
      keys.decode(record.key(), context);
    }
    byte[] value = record.value();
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

  /** Whether an array that starts with this JSON is a SenML pack. */
  public boolean startsPack(byte[] json) {
    return new JsonDecoder(shapes).startsPack(json);
  }

  private Decoder withSchemas(Decoder others) {
    return (bytes, from, to, context) -> {
      if (schemas.parseValue(bytes, from, to, context, writer)) {
        shapes.read(context);
      } else {
        others.decode(bytes, from, to, context);
      }
    };
  }

  /** A binary record may start with a brace too, so a control has to be whole. */
  private static Decoder orControl(Decoder controls, Decoder binary) {
    return (bytes, from, to, context) -> {
      if (from == to || bytes[from] != '{') {
        binary.decode(bytes, from, to, context);
        return;
      }
      try {
        controls.decode(bytes, from, to, context);
      } catch (BadRecord fault) {
        if (!fault.is(Reason.MALFORMED) && !fault.is(Reason.WRONG_FORMAT)) {
          throw fault;
        }
        try {
          binary.decode(bytes, from, to, context);
        } catch (BadRecord other) {
          throw fault.is(Reason.WRONG_FORMAT) ? fault : other;
        }
      }
    };
  }

  private Decoder tagged(Decoder blocks) {
    return (bytes, from, to, context) -> {
      shapes.tag(context);
      blocks.decode(bytes, from, to, context);
    };
  }

  @Override
  public void close() {
    schemas.close();
  }
}
