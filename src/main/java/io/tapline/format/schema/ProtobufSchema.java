package io.tapline.format.schema;

import com.google.protobuf.ByteString;
import com.google.protobuf.CodedInputStream;
import com.google.protobuf.Descriptors.Descriptor;
import com.google.protobuf.Descriptors.EnumValueDescriptor;
import com.google.protobuf.Descriptors.FieldDescriptor;
import com.google.protobuf.Descriptors.FileDescriptor;
import com.google.protobuf.DynamicMessage;
import com.google.protobuf.Message;
import com.google.protobuf.UninitializedMessageException;
import com.google.protobuf.UnknownFieldSet;
import io.tapline.channel.Reject.Reason;
import io.tapline.format.BadRecord;
import io.tapline.format.tree.Decimals;
import io.tapline.format.tree.LogicalTime;
import io.tapline.format.tree.RecordTree;
import io.tapline.format.tree.TreeWriter;
import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Reads the messages of one Protobuf file into a tree.
 *
 * @param file whose messages a frame's indexes count
 * @param unframed the message that a record with no frame is; null if that is not known
 */
record ProtobufSchema(FileDescriptor file, @Nullable Descriptor unframed) implements WriterSchema {
  private static final String TIMESTAMP = "google.protobuf.Timestamp";
  private static final String DECIMAL = "confluent.type.Decimal";
  private static final String WRAPPERS = "google/protobuf/wrappers.proto";
  private static final int DECIMAL_DIGITS = 1;
  private static final int DECIMAL_SCALE = 3;

  @Override
  public void parse(byte[] bytes, int from, int to, @Nullable Frame frame, TreeWriter out)
      throws BadRecord {
    int start = frame == null ? from : frame.start(from);
    CodedInputStream in = CodedInputStream.newInstance(bytes, start, to - start);
    try {
      Descriptor type = frame == null ? unframed : indexed(frame, in);
      if (type == null) {
        throw new BadRecord(
            Reason.WRONG_FORMAT,
            "input.schema has several messages; name the records' in input.message");
      }
      out.clear();
      message(DynamicMessage.parseFrom(type, in), out);
    } catch (IOException | UninitializedMessageException | IndexOutOfBoundsException _) {
      throw new BadRecord(Reason.MALFORMED, "the record does not fit its Protobuf schema");
    }
  }

  /** A count and then the path to a nested message. No path stands for the first message. */
  private Descriptor indexed(Frame frame, CodedInputStream payload) throws IOException {
    CodedInputStream in =
        frame.isInHeader()
            ? CodedInputStream.newInstance(
                frame.bytes(), frame.end(), frame.bytes().length - frame.end())
            : payload;
    int count = frame.isInHeader() && in.isAtEnd() ? 0 : in.readSInt32();
    Descriptor type = file.getMessageTypes().get(count == 0 ? 0 : in.readSInt32());
    for (int i = 1; i < count; i++) {
      type = type.getNestedTypes().get(in.readSInt32());
    }
    return type;
  }

  private static int message(Message message, TreeWriter out) throws IOException, BadRecord {
    Descriptor type = message.getDescriptorForType();
    if (type.getFullName().equals(TIMESTAMP)) {
      long seconds = Math.clamp((Long) part(message, 0), -(1L << 50), 1L << 50);
      return out.time(LogicalTime.MILLIS, seconds * 1000 + (Integer) part(message, 1) / 1_000_000);
    }
    if (type.getFile().getName().equals(WRAPPERS)) {
      return value(type.getField(0), part(message, 0), out);
    }
    if (type.getFullName().endsWith(DECIMAL)) {
      return out.number(decimal(UnknownFieldSet.parseFrom(message.toByteString())));
    }
    int object = out.open(RecordTree.OBJECT);
    for (int i = 0; i < type.getFieldCount(); i++) {
      FieldDescriptor field = type.getField(i);
      int node = field(message, field, out);
      if (node != RecordTree.NONE) {
        out.name(object, node, field.getName());
      }
    }
    return out.close(object);
  }

  /** Proto3 sends nothing for a 0, so a field that cannot tell has its default. */
  private static int field(Message message, FieldDescriptor field, TreeWriter out)
      throws IOException, BadRecord {
    if (field.isRepeated()) {
      List<?> entries = (List<?>) message.getField(field);
      return entries.isEmpty() ? RecordTree.NONE : repeated(field, entries, out);
    }
    if (message.hasField(field)) {
      return value(field, message.getField(field), out);
    }
    if (field.hasPresence() && !field.hasDefaultValue()) {
      return RecordTree.NONE;
    }
    return switch (field.getDefaultValue()) {
      case Number number -> out.number(number.doubleValue());
      case String text when text.isEmpty() -> RecordTree.NONE;
      case Object other -> value(field, other, out);
    };
  }

  private static int repeated(FieldDescriptor field, List<?> entries, TreeWriter out)
      throws IOException, BadRecord {
    int list = out.open(field.isMapField() ? RecordTree.OBJECT : RecordTree.ARRAY);
    for (Object entry : entries) {
      if (field.isMapField() && entry instanceof Message pair) {
        int node = value(field.getMessageType().getField(1), part(pair, 1), out);
        out.name(list, node, part(pair, 0).toString());
      } else {
        value(field, entry, out);
      }
    }
    return out.close(list);
  }

  private static int value(FieldDescriptor field, Object value, TreeWriter out)
      throws IOException, BadRecord {
    return switch (field.getType()) {
      case DOUBLE, FLOAT -> out.number(((Number) value).doubleValue());
      case INT32, SINT32, SFIXED32, INT64, SINT64, SFIXED64 ->
          out.integer(((Number) value).longValue());
      case UINT32, FIXED32 -> out.integer(Integer.toUnsignedLong((Integer) value));
      case UINT64, FIXED64 -> out.unsigned((Long) value);
      case BOOL -> out.flag((Boolean) value);
      case STRING -> out.text((String) value);
      case BYTES -> out.text(((ByteString) value).toByteArray());
      case ENUM -> out.text(((EnumValueDescriptor) value).getName());
      case MESSAGE, GROUP -> message((Message) value, out);
    };
  }

  private static Object part(Message message, int index) {
    return message.getField(message.getDescriptorForType().getField(index));
  }

  /** By its fields' numbers, since a registry does not hand out Confluent's own types. */
  private static double decimal(UnknownFieldSet fields) {
    List<ByteString> digits = fields.getField(DECIMAL_DIGITS).getLengthDelimitedList();
    List<Long> scale = fields.getField(DECIMAL_SCALE).getVarintList();
    return digits.isEmpty()
        ? 0
        : Decimals.of(
            digits.getLast().toByteArray(), scale.isEmpty() ? 0 : scale.getLast().intValue());
  }
}
