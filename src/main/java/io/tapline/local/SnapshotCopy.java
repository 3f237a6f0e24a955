package io.tapline.local;

import io.tapline.config.TaplineException;
import java.io.Closeable;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.apache.flink.runtime.checkpoint.Checkpoints;
import org.apache.flink.runtime.checkpoint.OperatorState;
import org.apache.flink.runtime.checkpoint.OperatorSubtaskState;
import org.apache.flink.runtime.checkpoint.StateObjectCollection;
import org.apache.flink.runtime.checkpoint.metadata.CheckpointMetadata;
import org.apache.flink.runtime.state.IncrementalKeyedStateHandle.HandleAndLocalPath;
import org.apache.flink.runtime.state.IncrementalRemoteKeyedStateHandle;
import org.apache.flink.runtime.state.KeyGroupsSavepointStateHandle;
import org.apache.flink.runtime.state.KeyGroupsStateHandle;
import org.apache.flink.runtime.state.KeyedStateHandle;
import org.apache.flink.runtime.state.StreamStateHandle;
import org.apache.flink.runtime.state.filesystem.FileStateHandle;
import org.apache.flink.util.FileUtils;
import org.apache.flink.util.IOUtils;

/**
 * The keyed state of the newest snapshot, safe from a running job that deletes it. All of its files
 * are opened at once, which keeps their bytes for as long as the copying takes.
 */
public final class SnapshotCopy implements Closeable {
  private static final int ATTEMPTS = 10;

  private final Path folder;
  private final List<InputStream> files = new ArrayList<>();
  private final Path source;
  private final StoredSnapshot copy;

  private SnapshotCopy(StoredSnapshot snapshot) throws IOException {
    source = snapshot.path();
    folder = Files.createTempDirectory("tapline-inspect");
    try {
      copy = copyOf(snapshot.metadata());
    } catch (IOException | RuntimeException e) {
      FileUtils.deleteDirectoryQuietly(folder.toFile());
      throw e;
    } finally {
      IOUtils.closeAllQuietly(files);
    }
  }

  /** Copies the newest snapshot at or below a path. */
  public static SnapshotCopy ofNewestIn(Path place) throws IOException {
    for (int attempt = 1; ; attempt++) {
      try {
        return new SnapshotCopy(
            StoredSnapshot.newestIn(place)
                .orElseThrow(
                    () -> new TaplineException("there is no savepoint or checkpoint in " + place)));
      } catch (IOException | RuntimeException e) {
        Throwable cause = Causes.find(e.getCause() == null ? e : e.getCause());
        if (!(cause instanceof NoSuchFileException || cause instanceof FileNotFoundException)) {
          throw e;
        }
        if (attempt == ATTEMPTS) {
          throw new TaplineException(
              "the snapshot in %s lacks a file: %s. For a running job, give the folder of all its checkpoints"
                  .formatted(place, cause.getMessage()),
              e);
        }
      }
    }
  }

  /** The folder of the snapshot that was copied. */
  public Path source() {
    return source;
  }

  public StoredSnapshot snapshot() {
    return copy;
  }

  private StoredSnapshot copyOf(CheckpointMetadata original) throws IOException {
    List<OperatorState> operators =
        original.getOperatorStates().stream().map(this::copyOf).toList();
    for (int i = 0; i < files.size(); i++) {
      Files.copy(files.get(i), folder.resolve("part-" + i));
    }
    CheckpointMetadata metadata =
        new CheckpointMetadata(original.getCheckpointId(), operators, List.of());
    try (OutputStream out = Files.newOutputStream(folder.resolve(StoredSnapshot.METADATA))) {
      Checkpoints.storeCheckpointMetadata(metadata, out);
    }
    return new StoredSnapshot(folder, metadata);
  }

  private OperatorState copyOf(OperatorState operator) {
    OperatorState keyed =
        new OperatorState(
            null,
            null,
            operator.getOperatorID(),
            operator.getParallelism(),
            operator.getMaxParallelism());
    operator
        .getSubtaskStates()
        .forEach((subtask, state) -> {
          List<KeyedStateHandle> handles =
              state.getManagedKeyedState().stream().map(this::copyOf).toList();
          keyed.putState(
              subtask,
              OperatorSubtaskState.builder()
                  .setManagedKeyedState(new StateObjectCollection<>(handles))
                  .build());
        });
    return keyed;
  }

  private KeyedStateHandle copyOf(KeyedStateHandle handle) {
    return switch (handle) {
      case KeyGroupsSavepointStateHandle saved ->
          new KeyGroupsSavepointStateHandle(
              saved.getGroupRangeOffsets(), open(saved.getDelegateStateHandle()));
      case KeyGroupsStateHandle heap ->
          new KeyGroupsStateHandle(
              heap.getGroupRangeOffsets(), open(heap.getDelegateStateHandle()));
      case IncrementalRemoteKeyedStateHandle rocks ->
          new IncrementalRemoteKeyedStateHandle(
              rocks.getBackendIdentifier(),
              rocks.getKeyGroupRange(),
              rocks.getCheckpointId(),
              open(rocks.getSharedState()),
              open(rocks.getPrivateState()),
              open(rocks.getMetaDataStateHandle()));
      default -> handle;
    };
  }

  private List<HandleAndLocalPath> open(List<HandleAndLocalPath> parts) {
    return parts.stream()
        .map(part -> HandleAndLocalPath.of(open(part.getHandle()), part.getLocalPath()))
        .toList();
  }

  /** Gives the handle of the copy to come. */
  private StreamStateHandle open(StreamStateHandle file) {
    if (file.asBytesIfInMemory().isPresent()) {
      return file;
    }
    String location = LocalFlink.location(folder.resolve("part-" + files.size()));
    try {
      files.add(file.openInputStream());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return new FileStateHandle(new org.apache.flink.core.fs.Path(location), file.getStateSize());
  }

  @Override
  public void close() {
    FileUtils.deleteDirectoryQuietly(folder.toFile());
  }
}
