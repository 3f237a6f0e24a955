package io.tapline.bench.job;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.protobuf.ByteString;
import com.google.protobuf.DescriptorProtos.FileDescriptorSet;
import com.google.protobuf.TextFormat;
import com.google.protobuf.UnknownFieldSet;
import com.google.protobuf.UnknownFieldSet.Field;
import io.tapline.format.schema.StandInRegistry;
import io.tapline.format.schema.Written;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import org.apache.avro.io.BinaryData;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.eclipse.tahu.protobuf.SparkplugBProto.DataType;
import org.eclipse.tahu.protobuf.SparkplugBProto.Payload;

/** One sample in each of the formats that have a schema, and the settings that read it. */
final class BinaryRecords {
  private static final String PROTO =
      """
      file { name: 'reading.proto' syntax: 'proto3' message_type { name: 'Reading'
        field { name: 'channel' number: 1 type: TYPE_STRING }
        field { name: 'ts' number: 2 type: TYPE_INT64 }
        field { name: 'value' number: 3 type: TYPE_DOUBLE } } }\
      """;

  private BinaryRecords() {}

  static String avroSettings() {
    return "input={format: avro, schema: '%s'}".formatted(saved(Written.READING.getBytes(UTF_8)));
  }

  static String protobufSettings() {
    try {
      byte[] set = TextFormat.parse(PROTO, FileDescriptorSet.class).toByteArray();
      return "input={format: protobuf, schema: '%s'}".formatted(saved(set));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  static byte[] avro(String channel, long time, double value) {
    byte[] name = channel.getBytes(UTF_8);
    byte[] bytes = new byte[name.length + 32];
    int at = BinaryData.encodeInt(name.length, bytes, 0);
    System.arraycopy(name, 0, bytes, at, name.length);
    at += name.length;
    at += BinaryData.encodeLong(1000 * time, bytes, at);
    at += BinaryData.encodeDouble(value, bytes, at);
    return StandInRegistry.framed(1, Arrays.copyOf(bytes, at));
  }

  static byte[] protobuf(String channel, long time, double value) {
    return UnknownFieldSet.newBuilder()
        .addField(
            1, Field.newBuilder().addLengthDelimited(ByteString.copyFromUtf8(channel)).build())
        .addField(2, Field.newBuilder().addVarint(time).build())
        .addField(3, Field.newBuilder().addFixed64(Double.doubleToLongBits(value)).build())
        .build()
        .toByteArray();
  }

  /** Each channel is an edge node with one metric, which is the costliest case. */
  static ProducerRecord<byte[], byte[]> sparkplug(
      String topic, int node, boolean isBirth, long time, double value) {
    Payload.Metric.Builder metric = Payload.Metric.newBuilder().setAlias(1).setDoubleValue(value);
    if (isBirth) {
      metric.setName("temp").setDatatype(DataType.Double_VALUE);
    }
    String key = "spBv1.0/plant/" + (isBirth ? "NBIRTH" : "NDATA") + "/n" + node;
    byte[] payload =
        Payload.newBuilder().setTimestamp(time).addMetrics(metric).build().toByteArray();
    return new ProducerRecord<>(topic, key.getBytes(UTF_8), payload);
  }

  private static Path saved(byte[] schema) {
    try {
      Path file = Files.write(Files.createTempFile("schema", ""), schema);
      file.toFile().deleteOnExit();
      return file;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
