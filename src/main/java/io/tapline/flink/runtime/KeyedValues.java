package io.tapline.flink.runtime;

import org.apache.flink.api.common.state.ValueStateDescriptor;
import org.apache.flink.runtime.state.KeyedStateBackend;
import org.apache.flink.runtime.state.VoidNamespace;
import org.apache.flink.runtime.state.VoidNamespaceSerializer;
import org.apache.flink.util.function.BiConsumerWithException;

/** Goes through all keys of a keyed value. Not part of the API. */
public final class KeyedValues {
  private KeyedValues() {}

  /** Gives each key of this subtask that has a value, with that value. */
  public static <V> void forEach(
      KeyedStateBackend<String> backend,
      ValueStateDescriptor<V> descriptor,
      BiConsumerWithException<String, V, Exception> visitor)
      throws Exception {
    backend.applyToAllKeys(
        VoidNamespace.INSTANCE,
        VoidNamespaceSerializer.INSTANCE,
        descriptor,
        (key, state) -> visitor.accept(key, state.value()));
  }
}
