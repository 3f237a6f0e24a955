package io.tapline.flink;

import io.tapline.channel.Block;
import io.tapline.channel.BlockResult;
import io.tapline.channel.Control;
import io.tapline.channel.Event;
import io.tapline.channel.Forecast;
import io.tapline.channel.Origin;
import io.tapline.channel.Output;
import io.tapline.channel.Reject;
import io.tapline.channel.Result;
import io.tapline.channel.Sample;
import io.tapline.channel.Skip;
import io.tapline.channel.Timed;
import io.tapline.channel.Unordered;
import io.tapline.filter.Shape;
import io.tapline.state.StateReader;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import org.apache.flink.api.common.typeutils.TypeSerializer;
import org.apache.flink.api.common.typeutils.TypeSerializerSnapshot;
import org.apache.flink.api.common.typeutils.base.array.IntPrimitiveArraySerializer;
import org.apache.flink.core.memory.DataInputView;
import org.apache.flink.core.memory.DataOutputView;
import org.apache.flink.types.StringValue;
import org.jspecify.annotations.Nullable;

/**
 * Writes any input or output: a tag, then the record's components in order, with enums by name.
 * These bytes cross the network, and savepoints hold them for inputs that wait for their turn.
 */
final class MessageSerializer<T> extends OneFormatSerializer<T> {
  private static final long serialVersionUID = 1;

  private static final int SAMPLE = 1;
  private static final int BLOCK = 2;
  private static final int CONTROL = 3;
  private static final int REJECT = 4;
  private static final int UNORDERED = 5;
  private static final int RESULT_OF_FORMAT_2 = 6;
  private static final int BLOCK_RESULT = 7;
  private static final int UNORDERED_BY_SENDING = 8;
  private static final int SKIP = 9;
  private static final int RESULT = 10;
  private static final int FORECAST = 11;

  private transient @Nullable NameInterner names;

  private NameInterner names() {
    if (names == null) {
      names = new NameInterner();
    }
    return names;
  }

  @Override
  public void serialize(T message, DataOutputView out) throws IOException {
    write(message, out);
  }

  @Override
  @SuppressWarnings("unchecked") // It reads what serialize was given.
  public T deserialize(DataInputView in) throws IOException {
    return (T) read(in);
  }

  private void write(Object message, DataOutputView out) throws IOException {
    if (message instanceof Sample sample) {
      writeHead(SAMPLE, sample, out);
      out.writeDouble(sample.value());
      out.writeInt(sample.shape().code());
      writeDoubles(sample.x(), out);
    } else if (message instanceof Unordered unordered) {
      boolean bySending = unordered.sentAt() != Timed.NO_TIME;
      out.writeByte(bySending ? UNORDERED_BY_SENDING : UNORDERED);
      write(unordered.input(), out);
      out.writeLong(unordered.readAt());
      if (bySending) {
        out.writeLong(unordered.sentAt());
      }
    } else if (message instanceof Block block) {
      writeHead(BLOCK, block, out);
      out.writeDouble(block.rate());
      writeDoubles(block.values(), out);
      out.writeInt(block.shape().code());
      writeDoubles(block.x(), out);
      out.writeUTF(block.encoding().name());
    } else if (message instanceof Control control) {
      writeHead(CONTROL, control, out);
      out.writeUTF(control.action().name());
    } else if (message instanceof Skip skip) {
      writeHead(SKIP, skip, out);
      out.writeDouble(skip.reference());
    } else {
      writeOutput((Output) message, out);
    }
  }

  private Object read(DataInputView in) throws IOException {
    int tag = in.readByte();
    return switch (tag) {
      case SAMPLE, BLOCK, CONTROL, SKIP -> readTimed(tag, in);
      case UNORDERED -> new Unordered((Timed) read(in), in.readLong());
      case UNORDERED_BY_SENDING -> new Unordered((Timed) read(in), in.readLong(), in.readLong());
      default -> readOutput(tag, in);
    };
  }

  private void writeHead(int tag, Timed input, DataOutputView out) throws IOException {
    out.writeByte(tag);
    names().write(input.channel(), out);
    out.writeLong(input.time());
    writeOrigin(input.origin(), out);
  }

  private Timed readTimed(int tag, DataInputView in) throws IOException {
    String channel = names().read(in);
    long time = in.readLong();
    Origin origin = readOrigin(in);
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
      case SKIP -> new Skip(channel, time, in.readDouble(), origin);
      default -> new Control(channel, time, Control.Action.valueOf(in.readUTF()), origin);
    };
  }

  private void writeOutput(Output output, DataOutputView out) throws IOException {
    if (output instanceof Result result) {
      out.writeByte(RESULT);
      names().write(result.channel(), out);
      out.writeLong(result.n());
      out.writeLong(result.time());
      out.writeDouble(result.value());
      out.writeDouble(result.prediction());
      out.writeDouble(result.residual());
      out.writeDouble(result.mse());
      out.writeDouble(result.score());
      out.writeBoolean(result.alarm());
      out.writeUTF(result.event().name());
      out.writeDouble(result.lower());
      out.writeDouble(result.upper());
    } else if (output instanceof Forecast forecast) {
      out.writeByte(FORECAST);
      names().write(forecast.channel(), out);
      out.writeLong(forecast.n());
      out.writeLong(forecast.time());
      out.writeDouble(forecast.step());
      writeDoubles(forecast.values(), out);
      writeDoubles(forecast.lower(), out);
      writeDoubles(forecast.upper(), out);
    } else if (output instanceof BlockResult result) {
      out.writeByte(BLOCK_RESULT);
      write(result.block(), out);
      out.writeLong(result.n());
      writeDoubles(result.residuals(), out);
      out.writeDouble(result.mse());
      IntPrimitiveArraySerializer.INSTANCE.serialize(result.alarms(), out);
      out.writeUTF(result.event().name());
    } else if (output instanceof Reject reject) {
      out.writeByte(REJECT);
      out.writeUTF(reject.reason().name());
      StringValue.writeString(reject.message(), out);
      writeOrigin(reject.origin(), out);
      StringValue.writeString(reject.payload(), out);
    }
  }

  private Output readOutput(int tag, DataInputView in) throws IOException {
    return switch (tag) {
      case RESULT, RESULT_OF_FORMAT_2 ->
          new Result(
              names().read(in),
              in.readLong(),
              in.readLong(),
              in.readDouble(),
              in.readDouble(),
              in.readDouble(),
              in.readDouble(),
              in.readDouble(),
              in.readBoolean(),
              Event.valueOf(in.readUTF()),
              tag == RESULT ? in.readDouble() : Double.NaN,
              tag == RESULT ? in.readDouble() : Double.NaN);
      case FORECAST ->
          new Forecast(
              names().read(in),
              in.readLong(),
              in.readLong(),
              in.readDouble(),
              readDoubles(in),
              readDoubles(in),
              readDoubles(in));
      case BLOCK_RESULT ->
          new BlockResult(
              (Block) read(in),
              in.readLong(),
              readDoubles(in),
              in.readDouble(),
              IntPrimitiveArraySerializer.INSTANCE.deserialize(in),
              Event.valueOf(in.readUTF()));
      case REJECT ->
          new Reject(
              Reject.Reason.valueOf(in.readUTF()),
              StringValue.readString(in),
              readOrigin(in),
              StringValue.readString(in));
      default -> throw new IOException("unknown message tag " + tag);
    };
  }

  private void writeOrigin(Origin origin, DataOutputView out) throws IOException {
    names().write(origin.topic(), out);
    out.writeInt(origin.partition());
    out.writeLong(origin.position());
  }

  private Origin readOrigin(DataInputView in) throws IOException {
    return new Origin(names().read(in), in.readInt(), in.readLong());
  }

  private static void writeDoubles(double[] numbers, DataOutputView out) throws IOException {
    out.writeInt(numbers.length);
    if (numbers.length > 0) {
      byte[] bytes = new byte[numbers.length * Double.BYTES];
      ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN).asDoubleBuffer().put(numbers);
      out.write(bytes);
    }
  }

  private static double[] readDoubles(DataInputView in) throws IOException {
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

  @Override
  public boolean isImmutableType() {
    return true;
  }

  @Override
  public T copy(T from) {
    return from;
  }

  @Override
  public TypeSerializer<T> duplicate() {
    return new MessageSerializer<>();
  }

  @Override
  public TypeSerializerSnapshot<T> snapshotConfiguration() {
    return new Snapshot<>();
  }

  /** Public for Flink to instantiate. */
  public static final class Snapshot<T> extends VersionedSnapshot<T> {
    @Override
    public TypeSerializer<T> restoreSerializer() {
      return new MessageSerializer<>();
    }
  }
}
