package io.tapline.flink.runtime;

import io.tapline.order.Batch;
import io.tapline.order.SilenceWatch.Clock;
import java.io.Serializable;
import java.time.Duration;

/**
 * What the channels' step may assume of the job that it is in. Not part of the API.
 *
 * @param clock what the watermarks mean
 * @param aligns whether a step for groups and joins needs its part of the heap
 * @param batchWork how long it may work on gathered inputs at a stretch. Zero unless results wait
 *     for a checkpoint anyway, and need no timestamps
 */
public record Host(Clock clock, boolean aligns, Duration batchWork) implements Serializable {
  /** A user's job. */
  public static final Host OTHER_JOB = new Host(Clock.SAMPLE_TIME, false, Duration.ZERO);

  /** For channels that are kept on the heap. */
  public long bytesForChannels(HeapShare heap) {
    return heap.forChannels() - (aligns ? heap.forMeetings() : 0);
  }

  /** For inputs that are gathered by channel. */
  public Batch.Bounds batch(HeapShare heap, boolean stateOnHeap) {
    return batchWork.isZero()
        ? Batch.Bounds.NONE
        : new Batch.Bounds(heap.forBatch(stateOnHeap), batchWork);
  }
}
