package io.tapline.flink.wire;

import static io.tapline.flink.wire.InputBytes.readDoubles;
import static io.tapline.flink.wire.InputBytes.writeDoubles;

import io.tapline.channel.Alarm;
import io.tapline.channel.Block;
import io.tapline.channel.BlockResult;
import io.tapline.channel.Event;
import io.tapline.channel.Forecast;
import io.tapline.channel.GroupResult;
import io.tapline.channel.Output;
import io.tapline.channel.Reject;
import io.tapline.channel.Result;
import io.tapline.episode.Episode.Change;
import io.tapline.episode.Symptom;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.Map;
import org.apache.flink.api.common.typeutils.base.array.IntPrimitiveArraySerializer;
import org.apache.flink.core.memory.DataInputView;
import org.apache.flink.core.memory.DataOutputView;
import org.apache.flink.types.StringValue;

/** Every output. It shares its tags with {@link InputBytes}. */
public final class OutputBytes {
  private static final int REJECT_OF_FORMAT_2 = 4;
  private static final int RESULT_OF_FORMAT_2 = 6;
  private static final int BLOCK_RESULT_OF_FORMAT_2 = 7;
  private static final int RESULT = 10;
  private static final int FORECAST = 11;
  private static final int BLOCK_RESULT = 14;
  private static final int GROUP_RESULT = 15;
  private static final int ALARM = 16;
  private static final int REJECT = 19;

  private final InputBytes inputs;
  private final NameInterner names;

  public OutputBytes(InputBytes inputs) {
    this.inputs = inputs;
    names = inputs.names;
  }

  public void write(Output output, DataOutputView out) throws IOException {
    switch (output) {
      case Result result -> {
        out.writeByte(RESULT);
        names.write(result.channel(), out);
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
        out.writeDouble(result.severity());
        inputs.writeTags(result.tags(), out);
      }
      case Forecast forecast -> {
        out.writeByte(FORECAST);
        names.write(forecast.channel(), out);
        out.writeLong(forecast.n());
        out.writeLong(forecast.time());
        out.writeDouble(forecast.step());
        writeDoubles(forecast.values(), out);
        writeDoubles(forecast.lower(), out);
        writeDoubles(forecast.upper(), out);
        inputs.writeTags(forecast.tags(), out);
      }
      case BlockResult result -> {
        out.writeByte(BLOCK_RESULT);
        inputs.write(result.block(), out);
        out.writeLong(result.n());
        writeDoubles(result.residuals(), out);
        out.writeDouble(result.mse());
        IntPrimitiveArraySerializer.INSTANCE.serialize(result.alarms(), out);
        out.writeUTF(result.event().name());
        out.writeDouble(result.severity());
      }
      case GroupResult result -> {
        out.writeByte(GROUP_RESULT);
        names.write(result.group(), out);
        out.writeLong(result.n());
        out.writeLong(result.time());
        out.writeDouble(result.severity());
        out.writeBoolean(result.alarm());
        inputs.writeTags(result.tags(), out);
      }
      case Alarm alarm -> {
        out.writeByte(ALARM);
        writeAlarm(alarm, out);
        inputs.writeTags(alarm.tags(), out);
      }
      case Reject reject -> {
        out.writeByte(REJECT);
        out.writeUTF(reject.reason().name());
        StringValue.writeString(reject.message(), out);
        inputs.writeOrigin(reject.origin(), out);
        StringValue.writeString(reject.payload(), out);
        StringValue.writeString(reject.subject(), out);
      }
    }
  }

  /** Reads what follows a tag. */
  public Output read(int tag, DataInputView in) throws IOException {
    return switch (tag) {
      case RESULT, RESULT_OF_FORMAT_2 ->
          new Result(
              names.read(in),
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
              tag == RESULT ? in.readDouble() : Double.NaN,
              tag == RESULT ? in.readDouble() : 0,
              tag == RESULT ? inputs.readTags(in) : Map.of());
      case FORECAST ->
          new Forecast(
              names.read(in),
              in.readLong(),
              in.readLong(),
              in.readDouble(),
              readDoubles(in),
              readDoubles(in),
              readDoubles(in),
              inputs.readTags(in));
      case BLOCK_RESULT, BLOCK_RESULT_OF_FORMAT_2 ->
          new BlockResult(
              (Block) inputs.readInner(in),
              in.readLong(),
              readDoubles(in),
              in.readDouble(),
              IntPrimitiveArraySerializer.INSTANCE.deserialize(in),
              Event.valueOf(in.readUTF()),
              tag == BLOCK_RESULT ? in.readDouble() : 0);
      case GROUP_RESULT ->
          new GroupResult(
              names.read(in),
              in.readLong(),
              in.readLong(),
              in.readDouble(),
              in.readBoolean(),
              inputs.readTags(in));
      case ALARM -> readAlarm(in);
      case REJECT, REJECT_OF_FORMAT_2 ->
          new Reject(
              Reject.Reason.valueOf(in.readUTF()),
              StringValue.readString(in),
              inputs.readOrigin(Map.of(), in),
              StringValue.readString(in),
              tag == REJECT ? StringValue.readString(in) : "");
      default -> throw new IOException("unknown message tag " + tag);
    };
  }

  private void writeAlarm(Alarm alarm, DataOutputView out) throws IOException {
    names.write(alarm.channel(), out);
    out.writeBoolean(alarm.ofGroup());
    StringValue.writeString(alarm.id(), out);
    out.writeUTF(alarm.state().name());
    out.writeLong(alarm.n());
    out.writeLong(alarm.time());
    out.writeUTF(alarm.reason().name());
    out.writeDouble(alarm.severity());
    out.writeBoolean(alarm.accepted());
    out.writeDouble(alarm.value());
    out.writeDouble(alarm.expected());
    out.writeInt(alarm.blame().size());
    for (Map.Entry<String, Double> share : alarm.blame().entrySet()) {
      names.write(share.getKey(), out);
      out.writeDouble(share.getValue());
    }
  }

  private Alarm readAlarm(DataInputView in) throws IOException {
    return new Alarm(
        names.read(in),
        in.readBoolean(),
        StringValue.readString(in),
        Change.valueOf(in.readUTF()),
        in.readLong(),
        in.readLong(),
        Symptom.valueOf(in.readUTF()),
        in.readDouble(),
        in.readBoolean(),
        in.readDouble(),
        in.readDouble(),
        readBlame(in),
        inputs.readTags(in));
  }

  private Map<String, Double> readBlame(DataInputView in) throws IOException {
    Map<String, Double> blame = new LinkedHashMap<>();
    for (int left = in.readInt(); left > 0; left--) {
      blame.put(names.read(in), in.readDouble());
    }
    return blame;
  }
}
