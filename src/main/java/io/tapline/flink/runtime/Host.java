package io.tapline.flink.runtime;

import io.tapline.order.SilenceWatch.Clock;
import java.io.Serializable;

/**
 * What the channels' step may assume of the job that it is in. Not part of the API.
 *
 * @param clock what the watermarks mean
 * @param aligns whether a step for groups and joins needs its part of the heap
 * @param commits whether results wait for a checkpoint anyway, and need no timestamps
 */
public record Host(Clock clock, boolean aligns, boolean commits) implements Serializable {
  /** A user's job. */
  public static final Host OTHER_JOB = new Host(Clock.SAMPLE_TIME, false, false);

  /** For channels that are kept on the heap. */
  public long bytesForChannels(HeapShare heap) {
    return heap.forChannels() - (aligns ? heap.forMeetings() : 0);
  }

  /** For inputs that are gathered by channel; zero if each must be processed at once. */
  public long bytesForBatch(HeapShare heap) {
    return commits ? heap.forBatch() : 0;
  }
}
