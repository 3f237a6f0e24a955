package io.tapline.flink;

import java.io.IOException;
import org.apache.flink.api.common.typeutils.TypeSerializer;
import org.apache.flink.api.common.typeutils.TypeSerializerSnapshot;
import org.apache.flink.core.memory.DataInputView;
import org.apache.flink.core.memory.DataOutputView;

/** Lets Flink save and copy a {@link ChannelState}. */
final class ChannelStateSerializer extends OneFormatSerializer<ChannelState> {
  private static final long serialVersionUID = 1;

  @Override
  public void serialize(ChannelState state, DataOutputView out) throws IOException {
    state.write(out);
  }

  @Override
  public ChannelState deserialize(DataInputView in) throws IOException {
    return ChannelState.read(in);
  }

  @Override
  public boolean isImmutableType() {
    return false;
  }

  /** The heap backend hands out a copy of what a snapshot in progress has yet to write. */
  @Override
  public ChannelState copy(ChannelState from) {
    return from.copy();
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
