package io.tapline.local;

import io.tapline.config.JobSettings;
import io.tapline.config.TaplineException;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.flink.util.FileUtils;

/** One job's checkpoints and savepoints on the local disk, locked while it is open. */
public final class StateDirectory implements AutoCloseable {
  /** With less free than this, a full disk is the likely cause of any failure. */
  private static final long LOW_MEGABYTES = 200;

  private final Path root;
  private final FileChannel lock;

  private StateDirectory(Path root, FileChannel lock) {
    this.root = root;
    this.lock = lock;
  }

  /** The folder of a job's state. */
  public static Path of(JobSettings job) {
    return Path.of(job.stateDir(), job.name()).toAbsolutePath().normalize();
  }

  /**
   * Opens a job's folder. The system drops the lock when the process dies, however it dies.
   *
   * @throws TaplineException if another run has it open
   */
  static StateDirectory open(JobSettings job) throws IOException {
    Path root = Files.createDirectories(of(job));
    FileChannel lock =
        FileChannel.open(root.resolve("lock"), StandardOpenOption.CREATE, StandardOpenOption.WRITE);
    if (!tryLock(lock)) {
      lock.close();
      throw new TaplineException(
          "another run is using the state in " + root + "; stop it, or choose another job.name");
    }
    StateDirectory state = new StateDirectory(root, lock);
    FileUtils.deleteDirectory(state.scratch().toFile());
    Files.createDirectories(state.scratch());
    return state;
  }

  private static boolean tryLock(FileChannel file) throws IOException {
    try {
      return file.tryLock() != null;
    } catch (OverlappingFileLockException e) {
      return false;
    }
  }

  Path checkpoints() {
    return root.resolve("checkpoints");
  }

  Path savepoints() {
    return root.resolve("savepoints");
  }

  /** For Flink's working files, which a killed run would otherwise leave in the system's. */
  Path scratch() {
    return root.resolve("scratch");
  }

  /** Deletes all state, and notes that this was meant, for a run killed before it has any again. */
  void clear() throws IOException {
    FileUtils.deleteDirectory(checkpoints().toFile());
    FileUtils.deleteDirectory(savepoints().toFile());
    Files.createDirectories(clearedNote());
  }

  /** Whether the state was deleted on purpose, and there has been no checkpoint since. */
  boolean wasCleared() {
    return Files.exists(clearedNote());
  }

  /** From now on, state that is missing has been lost. */
  void noteCheckpoint() {
    FileUtils.deleteDirectoryQuietly(clearedNote().toFile());
  }

  /**
   * A failure in a user's words. Flink keeps the cause of a failed checkpoint to its own log.
   *
   * @param checkpointBytes the size of the last checkpoint, which the next needs again
   */
  String explain(Throwable failure, long checkpointBytes) {
    long free = root.toFile().getUsableSpace() >> 20;
    return free >= LOW_MEGABYTES + (checkpointBytes >> 20)
            || Causes.find(failure) instanceof TaplineException
        ? Causes.root(failure)
        : "the disk that holds %s is full, with %d MB free; make room for the state, or move job.state-dir (%s)"
            .formatted(root, free, Causes.root(failure));
  }

  private Path clearedNote() {
    return checkpoints().resolve("fresh");
  }

  /**
   * Gives the snapshot to resume from, and deletes what earlier runs left: all else but the newest
   * savepoint, which stays as a way back from an upgrade.
   */
  Optional<StoredSnapshot> resumePoint() throws IOException {
    Optional<StoredSnapshot> newest = StoredSnapshot.newestIn(root);
    List<Path> kept =
        Stream.of(newest, StoredSnapshot.newestIn(savepoints()))
            .flatMap(Optional::stream)
            .map(StoredSnapshot::path)
            .toList();
    for (Path parent : List.of(checkpoints(), savepoints())) {
      try (Stream<Path> children = Files.list(Files.createDirectories(parent))) {
        for (Path child : children.toList()) {
          if (child
                  .getFileName()
                  .toString()
                  .matches("chk-\\d+|savepoint-\\p{XDigit}{6}-\\p{XDigit}{12}")
              && !kept.contains(child)) {
            FileUtils.deleteDirectory(child.toFile());
          }
        }
      }
    }
    return newest;
  }

  @Override
  public void close() throws IOException {
    FileUtils.deleteDirectoryQuietly(scratch().toFile());
    lock.close();
  }
}
