package io.tapline.flink;

import java.io.IOException;
import org.apache.flink.api.common.typeutils.TypeSerializer;
import org.apache.flink.api.common.typeutils.TypeSerializerSnapshot;
import org.apache.flink.core.memory.DataInputView;
import org.apache.flink.core.memory.DataOutputView;

/** Writes the time of last activity (8 bytes), the channel's length (4) and its bytes. */
final class ChannelStateSerializer extends ImmutableSerializer<ChannelState> {
  private static final long serialVersionUID = 1;

  @Override
  public void serialize(ChannelState state, DataOutputView out) throws IOException {
    out.writeLong(state.lastActive());
    out.writeInt(state.bytes().length);
    out.write(state.bytes());
  }

  @Override
  public ChannelState deserialize(DataInputView in) throws IOException {
    long lastActive = in.readLong();
    byte[] bytes = new byte[in.readInt()];
    in.readFully(bytes);
    return new ChannelState(lastActive, bytes);
  }

  @Override
  public TypeSerializer<ChannelState> duplicate() {
    return this;
  }

  @Override
  public TypeSerializerSnapshot<ChannelState> snapshotConfiguration() {
    return new Snapshot();
  }

  /** Public for Flink to instantiate. */
  public static final class Snapshot extends VersionedSnapshot<ChannelState> {
    @Override
    public TypeSerializer<ChannelState> restoreSerializer() {
      return new ChannelStateSerializer();
    }
  }
}
