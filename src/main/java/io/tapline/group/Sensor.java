package io.tapline.group;

import static io.tapline.kernel.RobustScale.clip;

import io.tapline.state.StateReader;
import io.tapline.state.StateWriter;

/** One member's habits: how often it reports, how finely, and whether it counts or sticks. */
final class Sensor {
  static final double MAX_VALUE = 1e100;

  /** The frames over which its presence is measured. */
  private static final int PRESENCE_SPAN = 1000;

  /** It is overdue after so many of its usual intervals, and so many frames more. */
  private static final int OVERDUE_INTERVALS = 4;

  private static final int OVERDUE_FRAMES = 16;

  /** So many rises with no fall make it a counter. */
  private static final int COUNTER_RISES = 16;

  /** It is stuck after twice its longest run of one value, and so many reports more. */
  private static final int STUCK_REPORTS = 4;

  /** The resolution of one that has never moved, as a share of its value, and if that is 0. */
  private static final double ASSUMED_RESOLUTION = 0.002;

  private static final double RESOLUTION_AT_ZERO = 1e-30;

  /** Its square is still a normal number. */
  private static final double FINEST_RESOLUTION = 1e-140;

  private double last = Double.NaN;
  private double leastStep = Double.POSITIVE_INFINITY;

  /** What it has counted while nobody was looking. */
  private double skipped;

  private float presence;
  private int age;
  private int absent;
  private int interval = 1;
  private int run;
  private int longestRun;

  /** Negative once it has fallen. */
  private int rises;

  private boolean interrupted;

  // Of the latest report. Not saved.
  private boolean resumed;
  private boolean woken;

  /** Takes its part of a frame, and gives the value to judge. NaN stays NaN. */
  double take(double reported, boolean learn) {
    boolean missing = Double.isNaN(reported);
    age = Math.min(age + 1, PRESENCE_SPAN);
    presence += ((missing ? 0 : 1) - presence) / age;
    if (missing) {
      absent = Math.min(absent + 1, RunningMoments.MEMORY * OVERDUE_INTERVALS);
      presence = presence < 1e-9f ? 0 : presence;
      return Double.NaN;
    }
    double value = clip(reported, MAX_VALUE);
    resumed = interrupted || isOverdue();
    interrupted = false;
    woken = last == 0 && value != 0 && Double.isInfinite(leastStep);
    // One long absence must not pass for its pace.
    interval = Math.max(interval - 1 - interval / 4, Math.min(absent + 1, 4 * interval));
    absent = 0;
    if (value == last) {
      run = Math.min(run + 1, Integer.MAX_VALUE / 4);
    } else if (!Double.isNaN(last)) {
      move(value - last, learn);
    }
    last = value;
    return value - skipped;
  }

  void gap() {
    interrupted = true;
  }

  /** Whether its latest value came after a gap or a long absence. */
  boolean hasResumed() {
    return resumed;
  }

  /** Whether it has just left 0 for the first time, and so shown its scale. */
  boolean hasWoken() {
    return woken && absent == 0;
  }

  boolean isOverdue() {
    return absent >= OVERDUE_INTERVALS * interval + OVERDUE_FRAMES
        || absent >= RunningMoments.MEMORY * OVERDUE_INTERVALS;
  }

  boolean isStuck() {
    return run >= 2 * longestRun + STUCK_REPORTS;
  }

  /** The share of the latest frames that it was in. */
  double presence() {
    return presence;
  }

  /** The frames since it joined, up to a limit. */
  int age() {
    return age;
  }

  /** The least change that it can show. */
  double resolution() {
    double assumed = last == 0 ? RESOLUTION_AT_ZERO : ASSUMED_RESOLUTION * Math.abs(last);
    return Math.max(Double.isInfinite(leastStep) ? assumed : leastStep, FINEST_RESOLUTION);
  }

  void save(StateWriter out) {
    out.writeDouble(last);
    out.writeDouble(leastStep);
    out.writeDouble(skipped);
    out.writeFloat(presence);
    out.writeShort(age);
    out.writeShort(absent);
    out.writeShort(interval);
    out.writeInt(run);
    out.writeInt(longestRun);
    out.writeByte(rises);
    out.writeBoolean(interrupted);
  }

  void load(StateReader in) {
    last = in.readDouble();
    leastStep = in.readDouble();
    skipped = in.readDouble();
    presence = in.readFloat();
    age = in.readShort();
    absent = in.readShort();
    interval = in.readShort();
    run = in.readInt();
    longestRun = in.readInt();
    rises = in.readByte();
    interrupted = in.readBoolean();
  }

  private void move(double change, boolean learn) {
    leastStep = Math.min(leastStep, Math.abs(change));
    longestRun = learn ? Math.max(longestRun, run) : longestRun;
    run = 0;
    rises = rises < 0 || change < 0 ? -1 : Math.min(rises + 1, COUNTER_RISES);
    if (resumed && rises == COUNTER_RISES) {
      skipped += change;
    }
  }
}
