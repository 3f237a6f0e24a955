package io.tapline.format.schema;

import com.google.protobuf.DescriptorProtos.FileDescriptorProto;
import com.google.protobuf.Descriptors.Descriptor;
import com.google.protobuf.DynamicMessage;
import com.google.protobuf.TextFormat;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import org.apache.avro.Schema;
import org.apache.avro.generic.GenericDatumReader;
import org.apache.avro.generic.GenericDatumWriter;
import org.apache.avro.io.DecoderFactory;
import org.apache.avro.io.EncoderFactory;

/**
 * Records as Avro's and Protobuf's own libraries write them. Single quotes stand for double ones.
 */
public final class Written {
  public static final String READING =
      """
      {"type":"record","name":"Reading","fields":[{"name":"channel","type":"string"},
       {"name":"ts","type":{"type":"long","logicalType":"timestamp-micros"}},{"name":"value","type":"double"}]}\
      """;

  private Written() {}

  public static Object datum(Schema schema, String json) throws IOException {
    return new GenericDatumReader<>(schema)
        .read(null, DecoderFactory.get().jsonDecoder(schema, json.replace('\'', '"')));
  }

  public static byte[] avro(String schemaText, String json) throws IOException {
    Schema schema = new Schema.Parser().parse(schemaText.replace('\'', '"'));
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    new GenericDatumWriter<>(schema)
        .write(datum(schema, json), EncoderFactory.get().directBinaryEncoder(bytes, null));
    return bytes.toByteArray();
  }

  static FileDescriptorProto file(String text) throws IOException {
    return TextFormat.parse(text, FileDescriptorProto.class);
  }

  static byte[] protobuf(Descriptor type, String text) throws IOException {
    DynamicMessage.Builder message = DynamicMessage.newBuilder(type);
    TextFormat.merge(text, message);
    return message.build().toByteArray();
  }
}
