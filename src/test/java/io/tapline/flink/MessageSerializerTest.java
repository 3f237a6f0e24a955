package io.tapline.flink;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tapline.align.Routed;
import io.tapline.channel.Alarm;
import io.tapline.channel.Block;
import io.tapline.channel.BlockResult;
import io.tapline.channel.Control;
import io.tapline.channel.Event;
import io.tapline.channel.Forecast;
import io.tapline.channel.GroupResult;
import io.tapline.channel.Origin;
import io.tapline.channel.Reject;
import io.tapline.channel.Result;
import io.tapline.channel.Sample;
import io.tapline.channel.Skip;
import io.tapline.channel.Timed;
import io.tapline.channel.Unordered;
import io.tapline.episode.Episode.Change;
import io.tapline.episode.Symptom;
import io.tapline.filter.Shape;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.apache.flink.api.common.typeutils.TypeSerializerSnapshot;
import org.apache.flink.core.memory.DataInputDeserializer;
import org.apache.flink.core.memory.DataOutputSerializer;
import org.apache.flink.runtime.execution.SuppressRestartsException;
import org.junit.jupiter.api.Test;

class MessageSerializerTest {
  @Test
  void everyKindOfMessageComesBackAsItWas() throws IOException {
    Origin origin = new Origin("samples", 3, 1L << 40);
    Block block =
        new Block(
            "b",
            5,
            8000,
            new double[] {1, 2},
            Shape.REFERENCE,
            new double[] {3, 4},
            Block.Encoding.FLOAT32,
            origin);
    List<Object> messages =
        List.of(
            Sample.of("\"🎛\n" + "x".repeat(70_000), Timed.NO_TIME, -0.5),
            new Sample("a", 1, 2, Shape.regressors(3), new double[] {1, 2, 3}, origin),
            new Unordered(block, 77),
            new Skip("a", 1, 2.5, Origin.NONE),
            new Unordered(block, 77, 78),
            new Control("a", 9, Control.Action.RESUME, Origin.line(4)),
            new Reject(Reject.Reason.BAD_TIME, "why", origin, "what"),
            new Result("a", 1L << 33, 2, 3, 4, 5, 6, 7, true, Event.LATE, 8, 9, 10, Map.of()),
            Control.set("a", Map.of("taps", "3")),
            new Control("g", 9, Control.Action.MUTE, origin, Duration.ofHours(2), true, Map.of()),
            new Unordered(new Routed("g:p1", Sample.of("p1/flow", 1, 2), true), 3),
            new GroupResult("p1", 1, 2, 3, true, Map.of()),
            new Alarm(
                "p1",
                true,
                "p1@1",
                Change.CLOSED,
                2,
                3,
                Symptom.SHIFT,
                4,
                true,
                5,
                6,
                Map.of("a", 1.0),
                Map.of()),
            new Forecast(
                "a", 1, 2, 3, new double[] {4}, new double[] {5}, new double[] {6}, Map.of()),
            new BlockResult(block, 8, new double[] {5, 6}, 7, new int[] {1}, Event.RESET, 9));
    MessageSerializer<Object> serializer = new MessageSerializer<>();
    DataOutputSerializer out = new DataOutputSerializer(64);
    for (Object message : messages) {
      serializer.serialize(message, out);
    }

    DataInputDeserializer in = new DataInputDeserializer(out.getCopyOfBuffer());
    for (Object message : messages) {
      assertThat(serializer.deserialize(in))
          .usingRecursiveComparison()
          .withStrictTypeChecking()
          .isEqualTo(message);
    }
    assertThat(in.available()).isZero();
  }

  @Test
  void aSnapshotOfANewerFormatIsRefused() throws IOException {
    DataOutputSerializer out = new DataOutputSerializer(64);
    TypeSerializerSnapshot.writeVersionedSnapshot(
        out, new ChannelStateSerializer().snapshotConfiguration());
    byte[] bytes = out.getCopyOfBuffer();
    bytes[bytes.length - 1]++;
    assertThatThrownBy(() ->
            TypeSerializerSnapshot.readVersionedSnapshot(
                new DataInputDeserializer(bytes), getClass().getClassLoader()))
        .isInstanceOf(SuppressRestartsException.class)
        .hasStackTraceContaining("format version " + (VersionedSnapshot.VERSION + 1));
  }
}
