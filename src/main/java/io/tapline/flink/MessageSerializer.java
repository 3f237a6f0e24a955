package io.tapline.flink;

import io.tapline.channel.Input;
import io.tapline.channel.Output;
import io.tapline.channel.Timed;
import io.tapline.channel.Unordered;
import io.tapline.flink.wire.InputBytes;
import io.tapline.flink.wire.OutputBytes;
import java.io.IOException;
import org.apache.flink.api.common.typeutils.TypeSerializer;
import org.apache.flink.api.common.typeutils.TypeSerializerSnapshot;
import org.apache.flink.core.memory.DataInputView;
import org.apache.flink.core.memory.DataOutputView;
import org.jspecify.annotations.Nullable;

/**
 * Writes any input or output: a tag, then the record's components in order, with enums by name.
 * These bytes cross the network, and savepoints hold them for inputs that wait for their turn.
 */
final class MessageSerializer<T> extends OneFormatSerializer<T> {
  private static final long serialVersionUID = 1;

  private transient @Nullable InputBytes inputs;
  private transient @Nullable OutputBytes outputs;

  private InputBytes inputs() {
    if (inputs == null) {
      inputs = new InputBytes();
    }
    return inputs;
  }

  private OutputBytes outputs() {
    if (outputs == null) {
      outputs = new OutputBytes(inputs());
    }
    return outputs;
  }

  @Override
  public void serialize(T message, DataOutputView out) throws IOException {
    if (message instanceof Timed || message instanceof Unordered) {
      inputs().write((Input) message, out);
    } else {
      outputs().write((Output) message, out);
    }
  }

  @Override
  @SuppressWarnings("unchecked") // It reads what serialize was given.
  public T deserialize(DataInputView in) throws IOException {
    int tag = in.readByte();
    Input input = inputs().read(tag, in);
    return (T) (input == null ? outputs().read(tag, in) : input);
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
