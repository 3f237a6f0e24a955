package io.tapline.flink;

import io.tapline.channel.Unordered;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.flink.api.common.state.KeyedStateStore;
import org.apache.flink.api.common.state.ListState;
import org.apache.flink.api.common.state.ListStateDescriptor;
import org.apache.flink.runtime.state.KeyedStateBackend;
import org.apache.flink.runtime.state.VoidNamespace;
import org.apache.flink.runtime.state.VoidNamespaceSerializer;

/** Keeps the inputs that wait for their turn in keyed state, so that they follow their channel. */
final class HeldInputs {
  private final ListStateDescriptor<Unordered> descriptor =
      new ListStateDescriptor<>("held", new MessageSerializer<>());
  private final KeyedStateBackend<String> backend;
  private final ListState<Unordered> state;
  private Set<String> channelsInState = new HashSet<>();

  HeldInputs(KeyedStateBackend<String> backend, KeyedStateStore store) {
    this.backend = backend;
    state = store.getListState(descriptor);
  }

  /** The list of each channel that has one. */
  List<List<Unordered>> read() throws Exception {
    List<List<Unordered>> lists = new ArrayList<>();
    backend.applyToAllKeys(
        VoidNamespace.INSTANCE,
        VoidNamespaceSerializer.INSTANCE,
        descriptor,
        (channel, held) -> {
          List<Unordered> list = new ArrayList<>();
          held.get().forEach(list::add);
          lists.add(list);
          channelsInState.add(channel);
        });
    return lists;
  }

  /** Replaces all lists. */
  void write(Map<String, List<Unordered>> lists) throws Exception {
    channelsInState.addAll(lists.keySet());
    for (String channel : channelsInState) {
      backend.setCurrentKey(channel);
      // An empty list clears the state.
      state.update(lists.getOrDefault(channel, List.of()));
    }
    channelsInState = new HashSet<>(lists.keySet());
  }
}
