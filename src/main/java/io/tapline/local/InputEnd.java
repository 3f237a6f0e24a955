package io.tapline.local;

import java.time.Duration;

/** Tells from the job's watermarks when it has worked through the input that it started with. */
final class InputEnd {
  private final JobMetrics metrics;
  private final long patienceMillis;
  private final int subtasks;
  private final long start = System.currentTimeMillis();
  private long allReadBy = Long.MAX_VALUE;

  InputEnd(JobMetrics metrics, Duration patience, int subtasks) {
    this.metrics = metrics;
    this.patienceMillis = patience.toMillis();
    this.subtasks = subtasks;
  }

  boolean isReached() {
    var watermarks = metrics.of("channels", "currentInputWatermark");
    if (watermarks.getCount() < subtasks || watermarks.getMin() < start - patienceMillis) {
      // Not yet, or the job has restarted and reads some of it again.
      allReadBy = Long.MAX_VALUE;
      return false;
    }
    allReadBy = Math.min(allReadBy, System.currentTimeMillis());
    return metrics.held() == 0 || watermarks.getMin() >= allReadBy;
  }
}
