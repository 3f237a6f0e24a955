package io.tapline.format.schema;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.tapline.config.InputSettings;
import io.tapline.config.InputSettings.Format;
import io.tapline.config.SchemaSettings;
import io.tapline.config.SettingsException;
import io.tapline.format.BadRecord;
import io.tapline.format.KafkaRecord;
import io.tapline.format.RecordContext;
import io.tapline.format.tree.TreeWriter;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Parses the keys and values that were written with a schema, wherever that is kept. */
public final class Schemas implements AutoCloseable {
  private static final String KEY_HEADER = "__key_schema_id";
  private static final String VALUE_HEADER = "__value_schema_id";

  private final @Nullable Registry registry;
  private final @Nullable WriterSchema local;

  /** What a key is taken for, when only the value's schema is at hand. */
  private final @Nullable WriterSchema localKey;

  /**
   * Asks the registry for nothing yet.
   *
   * @param warnings told, from another thread, when the registry is away
   * @throws SettingsException if there is no schema that the format needs
   */
  public Schemas(InputSettings settings, Format format, Consumer<String> warnings) {
    SchemaSettings source = settings.schemas();
    registry =
        source.registry() == null
            ? null
            : new Registry(new RegistryClient(source.registry(), source.credentials(), warnings));
    local =
        switch (format) {
          case AVRO -> source.local() == null ? null : avro(new String(source.local(), UTF_8));
          case PROTOBUF ->
              source.local() == null ? null : ProtobufFiles.ofSet(source.local(), source.message());
          default -> null;
        };
    localKey = local instanceof AvroSchema ? avro("\"string\"") : null;
    if ((format == Format.AVRO || format == Format.PROTOBUF) && registry == null && local == null) {
      throw new SettingsException("that input.format needs input.registry.url or input.schema");
    }
  }

  private static AvroSchema avro(String text) {
    try {
      return AvroSchema.of(List.of(text));
    } catch (RuntimeException e) {
      throw new SettingsException("input.schema is no Avro schema: " + e.getMessage());
    }
  }

  /** Whether a record can be parsed without waiting for the registry. If not, that is asked. */
  public boolean isReady(KafkaRecord record) {
    return registry == null
        || (isReady(registry, record.value(), record.headers().apply(VALUE_HEADER))
            && isReady(registry, record.key(), record.headers().apply(KEY_HEADER)));
  }

  private static boolean isReady(
      Registry registry, byte @Nullable [] bytes, byte @Nullable [] header) {
    Frame frame = bytes == null ? null : Frame.of(bytes, 0, bytes.length, header);
    return frame == null || registry.isReady(frame.id());
  }

  /** False if it is not a value with a schema. */
  public boolean parseValue(byte[] bytes, int from, int to, RecordContext context, TreeWriter out)
      throws BadRecord {
    if (local != null) {
      parseLocal(local, bytes, from, to, context.header(VALUE_HEADER), out);
      return true;
    }
    return parseFramed(
        bytes, from, to, registry == null ? null : context.header(VALUE_HEADER), out);
  }

  /** The same for a key. */
  public boolean parseKey(byte[] key, RecordContext context, TreeWriter out) throws BadRecord {
    Frame frame =
        localKey == null ? null : Frame.of(key, 0, key.length, context.header(KEY_HEADER));
    if (localKey != null && frame != null) {
      localKey.parse(key, 0, key.length, frame, out);
      return true;
    }
    return parseFramed(
        key, 0, key.length, registry == null ? null : context.header(KEY_HEADER), out);
  }

  private boolean parseFramed(
      byte[] bytes, int from, int to, byte @Nullable [] header, TreeWriter out) throws BadRecord {
    Frame frame = Frame.of(bytes, from, to, header);
    if (frame == null) {
      return false;
    }
    if (registry != null) {
      registry.get(frame.id()).parse(bytes, from, to, frame, out);
      return true;
    }
    // JSON needs no registry to be read.
    try {
      WriterSchema.JSON.parse(bytes, from, to, frame, out);
      return true;
    } catch (BadRecord _) {
      return false;
    }
  }

  /** A bare Avro record may start as a frame does, but then it does not fit without those bytes. */
  private static void parseLocal(
      WriterSchema schema, byte[] bytes, int from, int to, byte @Nullable [] header, TreeWriter out)
      throws BadRecord {
    Frame frame = Frame.of(bytes, from, to, header);
    // No registry has 16 million ids.
    if (frame != null && (frame.isInHeader() || bytes[from] != 0 || bytes[from + 1] == 0)) {
      try {
        schema.parse(bytes, from, to, frame, out);
        return;
      } catch (BadRecord _) {
        // It may be bare.
      }
    }
    schema.parse(bytes, from, to, null, out);
  }

  @Override
  public void close() {
    if (registry != null) {
      registry.close();
    }
  }
}
