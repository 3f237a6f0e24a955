package io.tapline.local;

import io.tapline.config.TaplineException;
import java.io.IOException;
import java.nio.file.FileVisitOption;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.flink.runtime.checkpoint.metadata.CheckpointMetadata;
import org.apache.flink.state.api.runtime.SavepointLoader;

/**
 * A complete checkpoint or savepoint on the local disk.
 *
 * @param path its folder
 * @param metadata what Flink knows of it
 */
public record StoredSnapshot(Path path, CheckpointMetadata metadata) {
  /** Flink writes this file last, under another name until it is whole. */
  static final String METADATA = "_metadata";

  /** Deep enough for a state directory: job name, kind, snapshot, file. */
  private static final int DEPTH = 4;

  /** The newest snapshot at or below a path. Checkpoints and savepoints share one count. */
  public static Optional<StoredSnapshot> newestIn(Path path) throws IOException {
    if (!Files.exists(path)) {
      return Optional.empty();
    }
    List<Path> files;
    try (Stream<Path> found =
        Files.walk(path.toAbsolutePath(), DEPTH, FileVisitOption.FOLLOW_LINKS)) {
      files = found.filter(file -> file.endsWith(METADATA)).toList();
    }
    // Never an older one in place of one that is damaged: that would write results twice.
    return files.stream()
        .map(StoredSnapshot::load)
        .max(Comparator.comparingLong(snapshot -> snapshot.metadata.getCheckpointId()));
  }

  private static StoredSnapshot load(Path file) {
    Path folder = Objects.requireNonNull(file.getParent());
    try {
      return new StoredSnapshot(
          folder, SavepointLoader.loadSavepointMetadata(LocalFlink.location(folder)));
    } catch (IOException | RuntimeException e) {
      throw new TaplineException("the snapshot in " + folder + " is damaged: " + Causes.root(e), e);
    }
  }
}
