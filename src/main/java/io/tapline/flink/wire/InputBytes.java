package io.tapline.flink.wire;

import io.tapline.align.Routed;
import io.tapline.channel.Block;
import io.tapline.channel.Control;
import io.tapline.channel.Input;
import io.tapline.channel.Origin;
import io.tapline.channel.Sample;
import io.tapline.channel.Skip;
import io.tapline.channel.Timed;
import io.tapline.channel.Unordered;
import io.tapline.filter.Shape;
import io.tapline.order.Packet;
import io.tapline.state.StateReader;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.time.Duration;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import org.apache.flink.api.common.typeutils.base.array.BytePrimitiveArraySerializer;
import org.apache.flink.core.memory.DataInputView;
import org.apache.flink.core.memory.DataOutputView;
import org.jspecify.annotations.Nullable;

/** The inputs that go to a channel or a group. It shares its tags with {@link OutputBytes}. */
public final class InputBytes {
  private static final int SAMPLE = 1;
  private static final int BLOCK = 2;
  private static final int CONTROL_OF_FORMAT_2 = 3;
  private static final int UNORDERED = 5;
  private static final int UNORDERED_BY_SENDING = 8;
  private static final int SKIP = 9;
  private static final int CONTROL = 12;
  private static final int ROUTED = 13;
  private static final int PACKET = 17;

  /** Stands before an input that has tags, with those. */
  private static final int TAGGED = 18;

  final NameInterner names = new NameInterner();

  public void write(Input message, DataOutputView out) throws IOException {
    switch (message) {
      case Sample sample -> {
        writeHead(SAMPLE, sample, out);
        out.writeDouble(sample.value());
        out.writeInt(sample.shape().code());
        writeDoubles(sample.x(), out);
      }
      case Unordered unordered -> {
        boolean bySending = unordered.sentAt() != Timed.NO_TIME;
        out.writeByte(bySending ? UNORDERED_BY_SENDING : UNORDERED);
        write(unordered.input(), out);
        out.writeLong(unordered.readAt());
        if (bySending) {
          out.writeLong(unordered.sentAt());
        }
      }
      case Block block -> {
        writeHead(BLOCK, block, out);
        out.writeDouble(block.rate());
        writeDoubles(block.values(), out);
        out.writeInt(block.shape().code());
        writeDoubles(block.x(), out);
        out.writeUTF(block.encoding().name());
      }
      case Control control -> {
        writeHead(CONTROL, control, out);
        out.writeUTF(control.action().name());
        out.writeLong(control.length().toMillis());
        out.writeBoolean(control.toGroup());
        writeTags(control.settings(), out);
      }
      case Packet packet -> {
        writeHead(PACKET, packet, out);
        names.write(packet.subject(), out);
        BytePrimitiveArraySerializer.INSTANCE.serialize(packet.bytes(), out);
      }
      case Routed routed -> {
        out.writeByte(ROUTED);
        names.write(routed.channel(), out);
        write(routed.input(), out);
        out.writeBoolean(routed.goesOn());
      }
      default -> {
        Skip skip = (Skip) message;
        writeHead(SKIP, skip, out);
        out.writeDouble(skip.reference());
      }
    }
  }

  /** Reads what follows a tag; null if that is not one of these. */
  public @Nullable Input read(int tag, DataInputView in) throws IOException {
    return switch (tag) {
      case SAMPLE, BLOCK, CONTROL, CONTROL_OF_FORMAT_2, SKIP, PACKET ->
          readTimed(tag, Map.of(), in);
      case TAGGED -> {
        Map<String, String> tags = readTags(in);
        yield readTimed(in.readByte(), tags, in);
      }
      case ROUTED -> new Routed(names.read(in), readInner(in), in.readBoolean());
      case UNORDERED -> new Unordered(readInner(in), in.readLong());
      case UNORDERED_BY_SENDING -> new Unordered(readInner(in), in.readLong(), in.readLong());
      default -> null;
    };
  }

  Timed readInner(DataInputView in) throws IOException {
    return (Timed) Objects.requireNonNull(read(in.readByte(), in));
  }

  private void writeHead(int tag, Timed input, DataOutputView out) throws IOException {
    if (!input.origin().tags().isEmpty()) {
      out.writeByte(TAGGED);
      writeTags(input.origin().tags(), out);
    }
    out.writeByte(tag);
    names.write(input.channel(), out);
    out.writeLong(input.time());
    writeOrigin(input.origin(), out);
  }

  private Timed readTimed(int tag, Map<String, String> tags, DataInputView in) throws IOException {
    String channel = names.read(in);
    long time = in.readLong();
    Origin origin = readOrigin(tags, in);
    return switch (tag) {
      case SAMPLE ->
          new Sample(
              channel, time, in.readDouble(), Shape.ofCode(in.readInt()), readDoubles(in), origin);
      case BLOCK ->
          new Block(
              channel,
              time,
              in.readDouble(),
              readDoubles(in),
              Shape.ofCode(in.readInt()),
              readDoubles(in),
              Block.Encoding.valueOf(in.readUTF()),
              origin);
      case PACKET ->
          new Packet(
              channel,
              time,
              origin,
              names.read(in),
              BytePrimitiveArraySerializer.INSTANCE.deserialize(in));
      case SKIP -> new Skip(channel, time, in.readDouble(), origin);
      default ->
          new Control(
              channel,
              time,
              Control.Action.valueOf(in.readUTF()),
              origin,
              Duration.ofMillis(tag == CONTROL ? in.readLong() : 0),
              tag == CONTROL && in.readBoolean(),
              tag == CONTROL ? readTags(in) : Map.of());
    };
  }

  void writeOrigin(Origin origin, DataOutputView out) throws IOException {
    names.write(origin.topic(), out);
    out.writeInt(origin.partition());
    out.writeLong(origin.position());
  }

  Origin readOrigin(Map<String, String> tags, DataInputView in) throws IOException {
    return new Origin(names.read(in), in.readInt(), in.readLong(), tags);
  }

  void writeTags(Map<String, String> tags, DataOutputView out) throws IOException {
    out.writeInt(tags.size());
    for (Map.Entry<String, String> tag : tags.entrySet()) {
      names.write(tag.getKey(), out);
      names.write(tag.getValue(), out);
    }
  }

  Map<String, String> readTags(DataInputView in) throws IOException {
    Map<String, String> tags = new LinkedHashMap<>();
    for (int left = in.readInt(); left > 0; left--) {
      tags.put(names.read(in), names.read(in));
    }
    return Collections.unmodifiableMap(tags);
  }

  static void writeDoubles(double[] numbers, DataOutputView out) throws IOException {
    out.writeInt(numbers.length);
    if (numbers.length > 0) {
      byte[] bytes = new byte[numbers.length * Double.BYTES];
      ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN).asDoubleBuffer().put(numbers);
      out.write(bytes);
    }
  }

  static double[] readDoubles(DataInputView in) throws IOException {
    int count = in.readInt();
    if (count == 0) {
      return Sample.NO_X;
    }
    byte[] bytes = new byte[count * Double.BYTES];
    in.readFully(bytes);
    double[] numbers = new double[count];
    new StateReader(bytes).readDoubles(numbers);
    return numbers;
  }
}
