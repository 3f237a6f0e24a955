package io.tapline.flink;

import io.tapline.channel.Unordered;
import io.tapline.flink.runtime.Incurable;
import io.tapline.flink.runtime.KeyedValues;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.flink.api.common.state.KeyedStateStore;
import org.apache.flink.api.common.state.ValueState;
import org.apache.flink.api.common.state.ValueStateDescriptor;
import org.apache.flink.api.common.typeutils.base.ListSerializer;
import org.apache.flink.api.common.typeutils.base.array.BytePrimitiveArraySerializer;
import org.apache.flink.core.memory.DataInputDeserializer;
import org.apache.flink.core.memory.DataOutputSerializer;
import org.apache.flink.runtime.state.KeyedStateBackend;

/**
 * Keeps the inputs that wait for their turn in keyed state, so that they follow their channel. A
 * channel's are the format version (1 byte), their count (4) and the inputs. As bytes, since the
 * heap backend would keep the objects alive until the next checkpoint.
 */
public final class HeldInputs {
  /** Each has only added kinds of input to the one before. */
  private static final int VERSION = 3;

  private final ValueStateDescriptor<byte[]> descriptor =
      new ValueStateDescriptor<>("held", BytePrimitiveArraySerializer.INSTANCE);
  private final ListSerializer<Unordered> serializer =
      new ListSerializer<>(new MessageSerializer<>());
  private final KeyedStateBackend<String> backend;
  private final ValueState<byte[]> state;
  private Set<String> channelsInState = new HashSet<>();

  public HeldInputs(KeyedStateBackend<String> backend, KeyedStateStore store) {
    this.backend = backend;
    state = store.getState(descriptor);
  }

  /** The list of each channel that has one. */
  public List<List<Unordered>> read() throws Exception {
    List<List<Unordered>> lists = new ArrayList<>();
    KeyedValues.forEach(
        backend,
        descriptor,
        (channel, held) -> {
          DataInputDeserializer in = new DataInputDeserializer(held);
          Incurable.requireKnownFormat(in.readByte(), VERSION);
          lists.add(serializer.deserialize(in));
          channelsInState.add(channel);
        });
    return lists;
  }

  /** Replaces all lists. */
  public void write(Map<String, List<Unordered>> lists) throws IOException {
    for (String channel : channelsInState) {
      if (!lists.containsKey(channel)) {
        backend.setCurrentKey(channel);
        state.clear();
      }
    }
    DataOutputSerializer out = new DataOutputSerializer(1024);
    for (Map.Entry<String, List<Unordered>> list : lists.entrySet()) {
      out.clear();
      out.writeByte(VERSION);
      serializer.serialize(list.getValue(), out);
      backend.setCurrentKey(list.getKey());
      state.update(out.getCopyOfBuffer());
    }
    channelsInState = new HashSet<>(lists.keySet());
  }
}
