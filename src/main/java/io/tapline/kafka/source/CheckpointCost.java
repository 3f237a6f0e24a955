package io.tapline.kafka.source;

/** Judges whether checkpoints take too long to have one every second. */
final class CheckpointCost {
  private static final long SLOW_MILLIS = 600;

  /** Lower, so that a job at the border does not change back and forth. */
  private static final long QUICK_MILLIS = 400;

  /** One or two may be slow for a passing reason, such as a collection of garbage. */
  private static final int PATIENCE = 3;

  private long pending = -1;
  private long startedAt;
  private int slowInARow;

  void start(long checkpointId, long now) {
    pending = checkpointId;
    startedAt = now;
  }

  void complete(long checkpointId, long now) {
    if (checkpointId == pending) {
      boolean slow = now - startedAt > (isHigh() ? QUICK_MILLIS : SLOW_MILLIS);
      slowInARow = slow ? Math.min(slowInARow + 1, PATIENCE) : 0;
    }
  }

  /** A checkpoint in a backlog waits behind its records, which says nothing of its own cost. */
  void forget() {
    pending = -1;
    slowInARow = 0;
  }

  boolean isHigh() {
    return slowInARow == PATIENCE;
  }
}
