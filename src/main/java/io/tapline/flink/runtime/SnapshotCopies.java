package io.tapline.flink.runtime;

import java.util.concurrent.CancellationException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.RunnableFuture;
import org.apache.flink.util.FlinkRuntimeException;
import org.jspecify.annotations.Nullable;

/**
 * Bounds the memory that a snapshot in progress takes. The heap backend copies each value that is
 * touched meanwhile, which with slow storage would double the state. Not part of the API.
 */
public final class SnapshotCopies {
  private final long maxBytes;
  private @Nullable RunnableFuture<?> snapshot;
  private long bytes;

  public SnapshotCopies(long maxBytes) {
    this.maxBytes = maxBytes;
  }

  /** Takes the part of a snapshot that Flink writes in the background. */
  public void follow(RunnableFuture<?> started) {
    snapshot = started;
    bytes = 0;
  }

  /** Counts a value that is touched. Past the bound, it waits for the snapshot to be written. */
  public void add(int valueBytes) {
    bytes += valueBytes;
    if (snapshot == null || bytes <= maxBytes) {
      return;
    }
    try {
      // Flink's own thread may not get to it until this task has gone on.
      snapshot.run();
      snapshot.get();
    } catch (ExecutionException | CancellationException _) {
      // Flink reports that as a failed checkpoint.
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new FlinkRuntimeException(e);
    }
    snapshot = null;
  }
}
