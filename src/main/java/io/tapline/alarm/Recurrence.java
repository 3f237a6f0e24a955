package io.tapline.alarm;

import io.tapline.state.StateReader;
import io.tapline.state.StateWriter;

/**
 * Tells a channel's habit, such as a counter's wrap, from a fault that comes again. A habit has the
 * same size each time, and comes often or at a steady interval.
 */
final class Recurrence {
  /** Sizes and intervals that differ by less than this share are the same. */
  private static final double SAME = 0.1;

  /** Episodes that start within so many samples of each other come often. */
  private static final int OFTEN = 500;

  private int sinceStart;
  private int interval;
  private int intervalBefore;
  private double lastPeak;

  void countSample() {
    sinceStart += sinceStart < Integer.MAX_VALUE ? 1 : 0;
  }

  void startEpisode() {
    intervalBefore = interval;
    interval = sinceStart;
    sinceStart = 0;
  }

  /** Takes the range that an ending episode has left, and says whether that is a habit. */
  boolean endEpisode(UsualRange left) {
    boolean sameSize = Math.abs(left.peak() - lastPeak) < SAME * left.overshoot();
    lastPeak = left.peak();
    return sameSize && (interval < OFTEN || Math.abs(interval - intervalBefore) < SAME * interval);
  }

  void save(StateWriter out) {
    out.writeInt(sinceStart);
    out.writeInt(interval);
    out.writeInt(intervalBefore);
    out.writeDouble(lastPeak);
  }

  void load(StateReader in) {
    sinceStart = in.readInt();
    interval = in.readInt();
    intervalBefore = in.readInt();
    lastPeak = in.readDouble();
  }
}
