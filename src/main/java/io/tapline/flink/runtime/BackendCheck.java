package io.tapline.flink.runtime;

import java.io.IOException;
import org.apache.flink.runtime.execution.Environment;
import org.apache.flink.runtime.state.IncrementalKeyedStateHandle;
import org.apache.flink.runtime.state.KeyGroupsStateHandle;
import org.apache.flink.runtime.state.KeyedStateHandle;
import org.apache.flink.runtime.state.SavepointKeyedStateHandle;
import org.apache.flink.runtime.state.StateBackendLoader;
import org.apache.flink.streaming.api.graph.StreamConfig;
import org.apache.flink.util.DynamicCodeLoadingException;
import org.apache.flink.util.FlinkRuntimeException;

/**
 * Refuses a checkpoint that another state backend wrote. Flink would fail on its first bytes, with
 * no word of the cause, and try again for ever.
 */
final class BackendCheck {
  private BackendCheck() {}

  static void requireReadable(Environment task, StreamConfig operator) {
    for (KeyedStateHandle handle :
        task.getTaskStateManager()
            .prioritizedOperatorState(operator.getOperatorID())
            .getJobManagerManagedKeyedState()) {
      if (handle instanceof IncrementalKeyedStateHandle) {
        refuseIf("HashMapStateBackend", "rocksdb", task, operator);
      } else if (handle instanceof KeyGroupsStateHandle
          && !(handle instanceof SavepointKeyedStateHandle)) {
        refuseIf("EmbeddedRocksDBStateBackend", "hashmap", task, operator);
      }
    }
  }

  private static void refuseIf(
      String backend, String writer, Environment task, StreamConfig operator) {
    if (backendOf(task, operator).equals(backend)) {
      throw Incurable.because(
          ("this checkpoint was written with state.backend.type: %1$s, and no other backend can read it. "
                  + "Start once more with %1$s, stop with a savepoint, and change the backend then")
              .formatted(writer));
    }
  }

  /** By name, since RocksDB need not be on the class path. */
  private static String backendOf(Environment task, StreamConfig operator) {
    ClassLoader classes = task.getUserCodeClassLoader().asClassLoader();
    try {
      return StateBackendLoader.fromApplicationOrConfigOrDefault(
              operator.getStateBackend(classes),
              task.getJobConfiguration(),
              task.getTaskManagerInfo().getConfiguration(),
              classes,
              null)
          .getName();
    } catch (DynamicCodeLoadingException | IOException e) {
      throw new FlinkRuntimeException(e);
    }
  }
}
