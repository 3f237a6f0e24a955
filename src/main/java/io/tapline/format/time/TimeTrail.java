package io.tapline.format.time;

import io.tapline.channel.Timed;

/**
 * Where the next time is expected, for times that could be read in two ways. On a topic that is the
 * Kafka record's time. In a file it follows from the times before.
 */
final class TimeTrail {
  private long given = Timed.NO_TIME;
  private long last = Timed.NO_TIME;
  private long step;
  private long stepBefore;
  private boolean hasStep;

  void expect(long recordTime) {
    given = recordTime;
  }

  long follow(long time) {
    if (last != Timed.NO_TIME) {
      stepBefore = hasStep ? step : time - last;
      step = time - last;
      hasStep = true;
    }
    last = time;
    return time;
  }

  /** {@link Timed#NO_TIME} if nothing is known. */
  long expected() {
    if (given != Timed.NO_TIME || last == Timed.NO_TIME) {
      return given;
    }
    // The smaller of two steps, since the rows of several sensors may share a time.
    return last + (Math.abs(step) < Math.abs(stepBefore) ? step : stepBefore);
  }
}
