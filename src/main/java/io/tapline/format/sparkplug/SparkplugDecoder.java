package io.tapline.format.sparkplug;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.protobuf.CodedInputStream;
import com.google.protobuf.WireFormat;
import io.tapline.channel.Reject.Reason;
import io.tapline.format.BadRecord;
import io.tapline.format.Decoder;
import io.tapline.format.Limits;
import io.tapline.format.RecordContext;
import io.tapline.format.time.TimeParser;
import io.tapline.order.Packet;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import org.eclipse.tahu.protobuf.SparkplugBProto.Payload;

/**
 * Finds a Sparkplug message's edge node and time. Its BIRTH may be in another partition, so the
 * rest is left to {@link EdgeNodes}, after a shuffle.
 */
public final class SparkplugDecoder implements Decoder {
  /** Where bridges put the MQTT topic, if not in the key. */
  private static final List<String> HEADERS =
      List.of("mqtt.topic", "mqtt_topic", "mqtt-topic", "mqttTopic", "MQTT_TOPIC", "topic");

  @Override
  public void decode(byte[] bytes, int from, int to, RecordContext context) throws BadRecord {
    String topic = topic(context);
    Subject subject = Subject.of(topic);
    if (subject == null || !subject.hasReadings()) {
      context.pass();
      return;
    }
    if (Limits.isTooLongAName(topic)) {
      throw Limits.nameTooLong();
    }
    long time = timestamp(bytes, from, to, context.time);
    context.give(
        new Packet(
            subject.edgeNode(),
            time,
            context.origin(),
            topic,
            Arrays.copyOfRange(bytes, from, to)));
  }

  static BadRecord malformed() {
    return new BadRecord(Reason.MALFORMED, "the record is no Sparkplug B payload");
  }

  private static String topic(RecordContext context) throws BadRecord {
    for (String name : HEADERS) {
      byte[] header = context.header(name);
      if (header != null && isSparkplug(new String(header, UTF_8))) {
        return new String(header, UTF_8);
      }
    }
    String key = new String(context.key(), UTF_8);
    if (!isSparkplug(key)) {
      throw new BadRecord(
          Reason.BAD_CHANNEL,
          "the record needs its MQTT topic, spBv1.0/..., as its key or in the header mqtt.topic");
    }
    return key;
  }

  private static boolean isSparkplug(String topic) {
    return topic.startsWith(Subject.START) || topic.startsWith("STATE/");
  }

  private static long timestamp(byte[] bytes, int from, int to, long otherwise) throws BadRecord {
    CodedInputStream in = CodedInputStream.newInstance(bytes, from, to - from);
    try {
      for (int tag = in.readTag(); tag != 0; tag = in.readTag()) {
        if (WireFormat.getTagFieldNumber(tag) == Payload.TIMESTAMP_FIELD_NUMBER) {
          return TimeParser.checked(in.readUInt64());
        }
        in.skipField(tag);
      }
      return otherwise;
    } catch (IOException _) {
      throw malformed();
    }
  }
}
