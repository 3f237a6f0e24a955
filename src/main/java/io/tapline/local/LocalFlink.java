package io.tapline.local;

import io.tapline.config.SettingsException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.flink.configuration.CheckpointingOptions;
import org.apache.flink.configuration.ConfigOption;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.CoreOptions;
import org.apache.flink.configuration.ExternalizedCheckpointRetention;
import org.apache.flink.configuration.HeartbeatManagerOptions;
import org.apache.flink.configuration.JobManagerOptions;
import org.apache.flink.configuration.MemorySize;
import org.apache.flink.configuration.RestOptions;
import org.apache.flink.configuration.StateRecoveryOptions;
import org.apache.flink.configuration.TaskManagerOptions;
import org.apache.flink.core.execution.RecoveryClaimMode;

/** Flink's options for a cluster inside this process. */
public final class LocalFlink {
  private static final String LOOPBACK = "127.0.0.1";

  /** Resuming depends on these. */
  private static final List<ConfigOption<?>> RESERVED =
      List.of(
          CheckpointingOptions.CHECKPOINTS_DIRECTORY,
          CheckpointingOptions.CHECKPOINT_STORAGE,
          CheckpointingOptions.SAVEPOINT_DIRECTORY,
          CheckpointingOptions.CREATE_CHECKPOINT_SUB_DIR,
          CheckpointingOptions.EXTERNALIZED_CHECKPOINT_RETENTION,
          StateRecoveryOptions.RESTORE_MODE);

  private LocalFlink() {}

  /** The user's options, over those that keep every port on loopback. */
  public static Configuration options(Map<String, String> user) {
    Configuration options = new Configuration();
    options.set(JobManagerOptions.BIND_HOST, LOOPBACK);
    options.set(TaskManagerOptions.BIND_HOST, LOOPBACK);
    options.set(TaskManagerOptions.HOST, LOOPBACK);
    options.set(RestOptions.BIND_ADDRESS, LOOPBACK);
    options.set(RestOptions.ADDRESS, LOOPBACK);
    options.set(RestOptions.BIND_PORT, user.getOrDefault(RestOptions.PORT.key(), "0"));
    // RocksDB's caches. The heap backend reserves none of it.
    options.set(TaskManagerOptions.MANAGED_MEMORY_SIZE, MemorySize.ofMebiBytes(512));
    // Both ends are in one process, so a missed heartbeat means only that it was suspended.
    options.set(HeartbeatManagerOptions.HEARTBEAT_TIMEOUT, Duration.ofDays(365));
    options.set(CheckpointingOptions.INCREMENTAL_CHECKPOINTS, true);
    options.addAll(Configuration.fromMap(user));
    return options;
  }

  /** Refuses the options that would move or delete the state. */
  static void requireUnreserved(Map<String, String> user) {
    Configuration given = Configuration.fromMap(user);
    for (ConfigOption<?> option : RESERVED) {
      if (given.contains(option)) {
        throw new SettingsException(
            "flink."
                + option.key()
                + " cannot be set: embedded runs keep their state in job.state-dir");
      }
    }
  }

  /** Keeps the state in a directory, and resumes from a snapshot in it. */
  static void keepState(
      Configuration options, StateDirectory state, Optional<StoredSnapshot> resumePoint) {
    options.set(CheckpointingOptions.CHECKPOINTS_DIRECTORY, location(state.checkpoints()));
    options.set(CheckpointingOptions.CREATE_CHECKPOINT_SUB_DIR, false);
    options.set(
        CheckpointingOptions.EXTERNALIZED_CHECKPOINT_RETENTION,
        ExternalizedCheckpointRetention.RETAIN_ON_CANCELLATION);
    if (!options.contains(CoreOptions.TMP_DIRS)) {
      options.set(CoreOptions.TMP_DIRS, state.scratch().toString());
    }
    resumePoint.ifPresent(snapshot -> {
      options.set(StateRecoveryOptions.SAVEPOINT_PATH, location(snapshot.path()));
      // A claimed checkpoint is deleted once a newer one is complete; a savepoint stays.
      boolean checkpoint = snapshot.path().startsWith(state.checkpoints());
      options.set(
          StateRecoveryOptions.RESTORE_MODE,
          checkpoint ? RecoveryClaimMode.CLAIM : RecoveryClaimMode.NO_CLAIM);
    });
  }

  /** Not a URI, whose escapes Flink would take as part of the name. */
  static String location(Path path) {
    return "file://" + path.toAbsolutePath();
  }
}
