package io.tapline.align;

import io.tapline.channel.Timed;
import io.tapline.state.StateReader;
import io.tapline.state.StateWriter;
import java.util.Map;

/** One channel of a group: when it reports, and its value in the frame that is being formed. */
final class Member {
  /** The share of each new interval in the usual one. */
  private static final double INTERVAL_SHARE = 0.25;

  /** So many usual intervals without a sample are a gap. */
  private static final double GAP = 5;

  /** It is not waited for once it has missed this many of its samples. */
  private static final double OVERDUE = 3.5;

  /** For so many samples after it came close behind another member, it may do so again. */
  private static final int TRAILING_SAMPLES = 16;

  /** It has gone after so many frames without it, and so many of its usual intervals. */
  private static final long GONE_FRAMES = 1000;

  private static final double GONE_INTERVALS = 100;

  final String name;

  /** NaN if it is not in the frame. */
  double value = Double.NaN;

  long lastTime = Timed.NO_TIME;
  long lastFrame;
  Map<String, String> tags = Map.of();

  /** The usual time between its samples; infinite until that is known. */
  double interval = Double.POSITIVE_INFINITY;

  /** Whether its latest sample came after a gap, or stepped back in time. */
  boolean afterGap;

  /** How many of its samples have the time that is being taken. Not saved. */
  int repeats;

  private int trailing;

  Member(String name) {
    this.name = name;
  }

  boolean isInFrame() {
    return !Double.isNaN(value);
  }

  void hear(long time, boolean trails) {
    trailing = trails ? TRAILING_SAMPLES : Math.max(0, trailing - 1);
    boolean timed = time != Timed.NO_TIME && lastTime != Timed.NO_TIME;
    double elapsed = timed ? time - lastTime : 0;
    afterGap = elapsed < 0 || elapsed > GAP * interval;
    if (elapsed > 0 && Double.isInfinite(interval)) {
      interval = elapsed;
    } else if (elapsed > 0) {
      double tame = Math.max(interval / 2, Math.min(2 * interval, elapsed));
      interval += INTERVAL_SHARE * (tame - interval);
    }
    lastTime = time;
  }

  /** Whether it still reports at this time, as far as can be told. */
  boolean isAlive(long now, double step) {
    return lastTime != Timed.NO_TIME && now - lastTime < OVERDUE * intervalOr(step);
  }

  /** Whether its next sample should come after now, and before a frame's end. */
  boolean isDue(long now, double end, double step) {
    double next = lastTime + intervalOr(step);
    return !isInFrame() && isAlive(now, step) && next < end && (trailing > 0 || next > now);
  }

  boolean isGone(long now, long frame) {
    boolean timed = now != Timed.NO_TIME && lastTime != Timed.NO_TIME;
    return frame - lastFrame > GONE_FRAMES
        && (!timed || now - lastTime > GONE_INTERVALS * intervalOr(0));
  }

  private double intervalOr(double fallback) {
    return Double.isInfinite(interval) ? fallback : interval;
  }

  void save(StateWriter out) {
    out.writeDouble(value);
    out.writeLong(lastTime);
    out.writeLong(lastFrame);
    out.writeDouble(interval);
    out.writeBoolean(afterGap);
    out.writeByte(trailing);
    out.writeTags(tags);
  }

  void load(StateReader in) {
    value = in.readDouble();
    lastTime = in.readLong();
    lastFrame = in.readLong();
    interval = in.readDouble();
    afterGap = in.readBoolean();
    trailing = in.readByte();
    tags = in.readTags();
  }
}
