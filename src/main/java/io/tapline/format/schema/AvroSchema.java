package io.tapline.format.schema;

import io.tapline.channel.Reject.Reason;
import io.tapline.format.BadRecord;
import io.tapline.format.Limits;
import io.tapline.format.tree.Decimals;
import io.tapline.format.tree.LogicalTime;
import io.tapline.format.tree.RecordTree;
import io.tapline.format.tree.TreeWriter;
import java.io.IOException;
import java.util.List;
import org.apache.avro.AvroRuntimeException;
import org.apache.avro.LogicalTypes;
import org.apache.avro.NameValidator;
import org.apache.avro.Schema;
import org.apache.avro.io.BinaryDecoder;
import org.apache.avro.io.Decoder;
import org.apache.avro.io.DecoderFactory;
import org.jspecify.annotations.Nullable;

/**
 * Reads Avro data straight into a tree. Avro's own reader would first allocate whatever sizes a
 * damaged record claims.
 */
public final class AvroSchema implements WriterSchema {
  private static final String CONNECT_NAME = "connect.name";

  private final Schema schema;
  private @Nullable BinaryDecoder decoder;

  public AvroSchema(Schema schema) {
    this.schema = schema;
  }

  /** Takes the texts of the schemas that it refers to, and then its own. */
  static AvroSchema of(List<String> texts) {
    Schema.Parser parser =
        new Schema.Parser(NameValidator.NO_VALIDATION).setValidateDefaults(false);
    texts.subList(0, texts.size() - 1).forEach(parser::parse);
    return new AvroSchema(parser.parse(texts.getLast()));
  }

  @Override
  public void parse(byte[] bytes, int from, int to, @Nullable Frame frame, TreeWriter out)
      throws BadRecord {
    int start = frame == null ? from : frame.start(from);
    decoder = DecoderFactory.get().binaryDecoder(bytes, start, to - start, decoder);
    try {
      read(decoder, out);
      if (!decoder.isEnd()) {
        throw misfit("it goes on past its last field");
      }
    } catch (IOException _) {
      throw misfit("it is cut off or damaged");
    }
  }

  /** Reads one datum. */
  public void read(Decoder in, TreeWriter out) throws IOException, BadRecord {
    out.clear();
    try {
      read(schema, in, out);
    } catch (AvroRuntimeException | UnsupportedOperationException | IndexOutOfBoundsException _) {
      throw misfit("it has a size or a choice that cannot be");
    }
  }

  private static int read(Schema type, Decoder in, TreeWriter out) throws IOException, BadRecord {
    return switch (type.getType()) {
      case RECORD -> record(type, in, out);
      case UNION -> read(type.getTypes().get(in.readIndex()), in, out);
      case ARRAY -> array(type.getElementType(), in, out);
      case MAP -> map(type.getValueType(), in, out);
      case ENUM -> out.text(type.getEnumSymbols().get(in.readEnum()));
      case STRING -> out.text(bytes(in.readLong(), in));
      case BYTES -> binary(type, bytes(in.readLong(), in), out);
      case FIXED -> binary(type, bytes(type.getFixedSize(), in), out);
      case INT, LONG -> whole(type, in.readLong(), out);
      case FLOAT -> out.number(in.readFloat());
      case DOUBLE -> out.number(in.readDouble());
      case BOOLEAN -> out.flag(in.readBoolean());
      case NULL -> out.nothing();
    };
  }

  private static int record(Schema type, Decoder in, TreeWriter out) throws IOException, BadRecord {
    if (type.getFullName().equals(Decimals.WITH_OWN_SCALE)) {
      int scale = in.readInt();
      return out.number(Decimals.of(bytes(in.readLong(), in), scale));
    }
    int object = out.open(RecordTree.OBJECT);
    for (Schema.Field field : type.getFields()) {
      out.name(object, read(field.schema(), in, out), field.name());
    }
    return out.close(object);
  }

  private static int array(Schema items, Decoder in, TreeWriter out) throws IOException, BadRecord {
    int array = out.open(RecordTree.ARRAY);
    for (long count = in.readArrayStart(); count > 0; count = in.arrayNext()) {
      for (long i = 0; i < count; i++) {
        read(items, in, out);
      }
    }
    return out.close(array);
  }

  private static int map(Schema values, Decoder in, TreeWriter out) throws IOException, BadRecord {
    int object = out.open(RecordTree.OBJECT);
    for (long count = in.readMapStart(); count > 0; count = in.mapNext()) {
      for (long i = 0; i < count; i++) {
        byte[] key = bytes(in.readLong(), in);
        out.name(object, read(values, in, out), key);
      }
    }
    return out.close(object);
  }

  private static int whole(Schema type, long number, TreeWriter out) throws BadRecord {
    LogicalTime unit =
        type.getLogicalType() != null
            ? LogicalTime.named(type.getLogicalType().getName())
            : type.hasProps() ? LogicalTime.named(type.getProp(CONNECT_NAME)) : null;
    return unit == null ? out.integer(number) : out.time(unit, number);
  }

  private static int binary(Schema type, byte[] bytes, TreeWriter out) throws BadRecord {
    return type.getLogicalType() instanceof LogicalTypes.Decimal decimal
        ? out.number(Decimals.of(bytes, decimal.getScale()))
        : out.text(bytes);
  }

  private static byte[] bytes(long length, Decoder in) throws IOException, BadRecord {
    if (length < 0 || length > Limits.RECORD_BYTES) {
      throw misfit("it has a size that cannot be");
    }
    byte[] bytes = new byte[(int) length];
    in.readFixed(bytes);
    return bytes;
  }

  private static BadRecord misfit(String why) {
    return new BadRecord(Reason.MALFORMED, "the record does not fit its Avro schema: " + why);
  }
}
