package io.tapline.alarm;

import static io.tapline.filter.Step.NO_TIME;
import static io.tapline.kernel.RobustScale.flush;

import io.tapline.state.StateReader;
import io.tapline.state.StateWriter;

/** Notices that samples were missed, and excuses the residuals that this causes. */
final class Gaps {
  /** So many usual intervals without a sample are a gap. */
  private static final float GAP = 2.5f;

  /** The share of each interval in the usual one. It counts for at most twice that. */
  private static final float SHARE = 1f / 8;

  /** The jump at a gap lingers in a filter's history, and is excused less with each sample. */
  private static final double EXCUSE_FADE = 0.85;

  private static final double ECHO_RATIO = 2;

  private long last = NO_TIME;
  private float interval;
  private double excuse;

  /** Takes a sample's time. Gives the intervals that it is from the last, or 0 for no gap. */
  double cross(long time) {
    long before = last;
    if (time == NO_TIME || time == before) {
      return 0;
    }
    last = time;
    if (before == NO_TIME) {
      return 0;
    }
    float elapsed = (float) Math.abs((double) time - (double) before);
    if (interval == 0) {
      interval = elapsed;
    }
    boolean gap = elapsed > GAP * interval || time < before;
    double intervals = gap ? Math.max(1, elapsed / interval) : 0;
    interval += SHARE * (Math.min(elapsed, 2 * interval) - interval);
    return intervals;
  }

  /**
   * The size of a residual, less what a gap explains.
   *
   * @param usual the size that is never excused
   * @param jump how far the value has moved across a gap just now, or 0
   */
  double excuse(double size, double usual, double jump) {
    double excused = Math.max(excuse, ECHO_RATIO * jump);
    if (excused == 0) {
      return size;
    }
    excuse = excused > usual ? flush(EXCUSE_FADE * excused) : 0;
    return Math.min(size, Math.max(usual, size - excused));
  }

  void save(StateWriter out) {
    out.writeLong(last);
    out.writeFloat(interval);
    out.writeDouble(excuse);
  }

  void load(StateReader in) {
    last = in.readLong();
    interval = in.readFloat();
    excuse = in.readDouble();
  }
}
