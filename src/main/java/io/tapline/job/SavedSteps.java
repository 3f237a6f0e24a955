package io.tapline.job;

import java.io.DataInputStream;
import java.io.IOException;
import org.apache.flink.configuration.ReadableConfig;
import org.apache.flink.configuration.StateRecoveryOptions;
import org.apache.flink.runtime.checkpoint.Checkpoints;
import org.apache.flink.runtime.jobgraph.OperatorID;
import org.apache.flink.runtime.state.CompletedCheckpointStorageLocation;
import org.apache.flink.runtime.state.filesystem.AbstractFsCheckpointStorageAccess;
import org.apache.flink.streaming.api.graph.StreamGraphHasherV2;

/** Tells which steps have state in the savepoint or checkpoint that the job starts from. */
final class SavedSteps {
  private SavedSteps() {}

  static boolean include(String uid, ReadableConfig options) {
    return options
        .getOptional(StateRecoveryOptions.SAVEPOINT_PATH)
        .filter(path -> !path.isBlank() && include(uid, path))
        .isPresent();
  }

  private static boolean include(String uid, String path) {
    OperatorID step = new OperatorID(StreamGraphHasherV2.generateUserSpecifiedHash(uid));
    try {
      CompletedCheckpointStorageLocation place =
          AbstractFsCheckpointStorageAccess.resolveCheckpointPointer(path);
      try (DataInputStream in = new DataInputStream(place.getMetadataHandle().openInputStream())) {
        return Checkpoints.loadCheckpointMetadata(in, SavedSteps.class.getClassLoader(), path)
            .getOperatorStates()
            .stream()
            .anyMatch(state -> state.getOperatorID().equals(step));
      }
    } catch (IOException e) {
      // A client may not reach it. The cluster can, and refuses state that no step would take.
      return false;
    }
  }
}
