package io.tapline.kafka.source;

import io.tapline.channel.Timed;
import io.tapline.order.ReorderBuffer;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;

/**
 * How far one partition's unordered inputs are ahead of the slowest partition, in the bytes that
 * they take while they wait for it. Pausing partitions that lead keeps a backlog of any length
 * within {@link ReorderBuffer}'s window.
 *
 * <p>A partition's front is the median sample time of the last chunk that it gave, so a few wrong
 * clocks do not move it.
 */
final class PartitionLead {
  /** The front of a partition that has not shown its times yet. Others wait for it. */
  static final long UNKNOWN = Long.MIN_VALUE;

  /** The front of a partition that nobody needs to wait for. */
  static final long NO_LIMIT = Long.MAX_VALUE;

  /**
   * All partitions' leads together. A sample may wait for twice this, and for what is in flight.
   */
  private static final long BUDGET_BYTES = ReorderBuffer.WINDOW_BYTES / 4;

  private static final int CHUNK_INPUTS = 512;
  private static final int CHUNK_BYTES = 128 << 10;

  private record Chunk(long time, long bytes) {}

  private final Deque<Chunk> ahead = new ArrayDeque<>();
  private final long[] times = new long[CHUNK_INPUTS];
  private int timeCount;
  private int inputCount;
  private long chunkBytes;
  private long bytesAhead;
  private long front = UNKNOWN;
  private long pace = UNKNOWN;

  long front() {
    return front;
  }

  /** Whether the partition has used up its share of the budget. */
  boolean isTooFar(int partitions) {
    return bytesAhead > BUDGET_BYTES / Math.max(1, partitions);
  }

  /** Counts an input that does not wait. */
  void pass() {
    if (++inputCount == CHUNK_INPUTS) {
      closeChunk();
    }
  }

  /** Counts an input that waits for its turn. */
  void hold(Timed input) {
    if (input.time() != Timed.NO_TIME) {
      times[timeCount++] = input.time();
      chunkBytes += ReorderBuffer.footprint(input);
    }
    if (++inputCount == CHUNK_INPUTS || chunkBytes >= CHUNK_BYTES) {
      closeChunk();
    }
  }

  /** Takes the slowest partition's front. What was read up to that is no longer ahead. */
  void follow(long slowestFront) {
    pace = slowestFront;
    // Up to the last such chunk, whatever came before it: the slowest partition must never wait.
    long reached = ahead.stream().filter(chunk -> chunk.time <= pace).count();
    while (reached > 0) {
      Chunk chunk = ahead.remove();
      bytesAhead -= chunk.bytes;
      reached -= chunk.time <= pace ? 1 : 0;
    }
  }

  private void closeChunk() {
    if (timeCount > 0) {
      Arrays.sort(times, 0, timeCount);
      front = times[timeCount / 2];
      ahead.add(new Chunk(front, chunkBytes));
      bytesAhead += chunkBytes;
      if (front <= pace) {
        follow(pace);
      }
    } else if (front == UNKNOWN) {
      front = NO_LIMIT;
    }
    timeCount = 0;
    inputCount = 0;
    chunkBytes = 0;
  }
}
