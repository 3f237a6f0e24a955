package io.tapline.flink;

import static org.assertj.core.api.Assertions.assertThat;

import io.tapline.channel.Channel;
import io.tapline.channel.ChannelLayout;
import io.tapline.channel.Control;
import io.tapline.channel.Model;
import io.tapline.channel.Sample;
import io.tapline.mse.MsePageStore;
import io.tapline.state.StateWriter;
import java.io.IOException;
import org.apache.flink.core.memory.DataInputDeserializer;
import org.apache.flink.core.memory.DataOutputSerializer;
import org.junit.jupiter.api.Test;

class ChannelStateTest {
  private final ChannelStateSerializer serializer = new ChannelStateSerializer();
  private final StateWriter writer = new StateWriter();
  private final Channel channel = new Channel(Model.DEFAULT);
  private final ChannelState state = new ChannelState();

  @Test
  void savesJustTheChannelAsItGrowsAndShrinks() throws IOException {
    for (int n = 0; n < 300; n++) {
      channel.process(Sample.of("a", n, Math.sin(n)));
      if (n == 150) {
        channel.control(Control.Action.RESET);
      }
      state.overwrite(channel, n, writer);
      DataOutputSerializer out = new DataOutputSerializer(64);
      serializer.serialize(state, out);
      ChannelState read = serializer.deserialize(new DataInputDeserializer(out.getCopyOfBuffer()));

      assertThat(read.lastActive()).isEqualTo(n);
      assertThat(read.bytes()).isEqualTo(ChannelLayout.write(channel, writer).take());
      assertThat(state.restore(_ -> Model.DEFAULT, MsePageStore.inMemory()).save())
          .isEqualTo(channel.save());
    }
  }

  @Test
  void overwritingACopyLeavesTheSnapshotsStateAlone() {
    for (int n = 0; n < 200; n++) {
      channel.process(Sample.of("a", n, Math.sin(n)));
      state.overwrite(channel, 1, writer);
    }
    byte[] snapshotted = state.bytes();

    ChannelState copy = serializer.copy(state);
    assertThat(copy.bytes()).isEqualTo(snapshotted);
    channel.process(Sample.of("a", 200, 5));
    copy.overwrite(channel, 2, writer);

    assertThat(state.bytes()).isEqualTo(snapshotted);
    assertThat(state.lastActive()).isEqualTo(1);
  }
}
