package io.tapline.season;

import static io.tapline.filter.Step.NO_TIME;
import static io.tapline.kernel.RobustScale.clamp;
import static io.tapline.kernel.RobustScale.clip;

import io.tapline.state.StateReader;
import io.tapline.state.StateWriter;

/**
 * Works out a channel's usual step between samples, and where each sample stands in time.
 *
 * <p>Times cannot be trusted, so the clock keeps a frontier, before which a sample is old and must
 * teach the seasons nothing. The frontier follows a leap ahead only once many samples have, so one
 * wrong clock does not make all later samples old. It goes back only once old samples have far
 * outlasted any likely backfill.
 */
public final class SampleClock {
  static final double DAY = 86_400_000;

  /** Keeps every difference of times exact. */
  private static final long MAX_TIME = 1L << 52;

  /** A sample that comes between so many steps after the last is on time. */
  private static final double EARLIEST = 0.67;

  private static final double LATEST = 1.5;

  /** The step is known after so many intervals, and then moves by a shrinking share of itself. */
  private static final int WARM_UP = 8;

  private static final int STEP_MEMORY = 50;

  /** So many samples beyond the frontier show that a leap was real. */
  private static final int CONFIRMATIONS = 64;

  /** Old samples win once they are so many times the others, or have filled so many days. */
  private static final int PATIENCE_RATIO = 4;

  private static final double PATIENCE_DAYS = 56;

  /** The days of a fast channel count as so many samples. */
  private static final double MAX_SAMPLES_A_DAY = 2880;

  private double step;
  private double lastInterval;
  private int intervals;
  private long latest = NO_TIME;
  private long frontier = NO_TIME;

  /** How many samples have had the latest time, less one. */
  private int ties;

  /** Steps since the start. A sample that is on time counts as exactly one, so jitter cancels. */
  private double position;

  private int accepted;
  private int oldInARow;
  private int leaptInARow;

  /** Whether the latest sample went back, so that the interval after it means nothing. */
  private boolean wentBack;

  // Of the sample being looked at.
  private long time;
  private double steps;
  private boolean old;

  /** Looks at the next sample. One with no time is taken to have that of the one before. */
  void look(long sampleTime) {
    time = sampleTime == NO_TIME ? latest : Math.max(-MAX_TIME, Math.min(MAX_TIME, sampleTime));
    old = time < frontier && oldInARow < patience();
    steps = 1;
    if (time != latest && latest != NO_TIME && step > 0) {
      double exact = (double) (time - latest) / step;
      steps = exact > 0 && ties > 0 ? Math.max(1, exact - ties) : exact;
      steps = steps >= EARLIEST && steps <= LATEST ? 1 : steps;
    }
  }

  /** Moves past the sample that was looked at. */
  void advance() {
    if (old) {
      oldInARow++;
      return;
    }
    oldInARow = 0;
    position += steps;
    if (time == latest) {
      ties += ties < Integer.MAX_VALUE - 1 ? 1 : 0;
    } else {
      if (time > latest && latest != NO_TIME && !wentBack) {
        measure((double) (time - latest) / (ties + 1));
      }
      wentBack = time < latest;
      moveFrontier();
      latest = time;
      ties = 0;
    }
    accepted += accepted < Integer.MAX_VALUE ? 1 : 0;
  }

  /** Whether the sample is late or part of a backfill. */
  boolean isOld() {
    return old;
  }

  /** Steps from the sample before: 1 if on time, and negative on the return from a wrong clock. */
  double steps() {
    return steps;
  }

  boolean isGap() {
    return steps > LATEST || steps < 0;
  }

  /** The time of the sample being looked at. */
  long time() {
    return time;
  }

  /** Its {@link #position()}, before {@link #advance}. */
  double nextPosition() {
    return position + steps;
  }

  /** Whether it has seen enough samples to tell their step, or that they have none. */
  boolean isSettled() {
    return intervals >= WARM_UP || (step == 0 && accepted > WARM_UP);
  }

  /** The usual milliseconds between samples; 0 while they have shown no two times. */
  public double step() {
    return step;
  }

  /** The time of the latest sample that was not old. */
  public long latest() {
    return latest;
  }

  /** How many steps that sample is from the start. */
  public double position() {
    return position;
  }

  void save(StateWriter out) {
    out.writeDouble(step);
    out.writeDouble(lastInterval);
    out.writeByte(intervals);
    out.writeLong(latest);
    out.writeLong(frontier);
    out.writeInt(ties);
    out.writeDouble(position);
    out.writeInt(accepted);
    out.writeInt(oldInARow);
    out.writeByte(leaptInARow);
    out.writeBoolean(wentBack);
  }

  void load(StateReader in) {
    step = in.readDouble();
    lastInterval = in.readDouble();
    intervals = in.readByte();
    latest = in.readLong();
    frontier = in.readLong();
    ties = in.readInt();
    position = in.readDouble();
    accepted = in.readInt();
    oldInARow = in.readInt();
    leaptInARow = in.readByte();
    wentBack = in.readBoolean();
  }

  /** The step tends to the median interval. It takes two in a row to move it, so no gap does. */
  private void measure(double interval) {
    intervals = Math.min(intervals + 1, STEP_MEMORY);
    if (interval != step) {
      double wanted =
          clamp(step, Math.min(interval, lastInterval), Math.max(interval, lastInterval));
      double most = intervals < WARM_UP ? Double.MAX_VALUE : step / intervals;
      step =
          intervals == 1
              ? interval
              : Math.abs(wanted - step) <= most ? wanted : step + clip(wanted - step, most);
    }
    lastInterval = interval;
  }

  private void moveFrontier() {
    double reach = 2 * step * (ties + 1);
    boolean leapt = frontier != NO_TIME && (double) (time - frontier) > reach;
    if (leapt && ++leaptInARow < CONFIRMATIONS) {
      frontier += (long) reach;
      return;
    }
    if (leapt && (double) (time - frontier) > patience() * step) {
      // The clock may yet come back from so far away, and must not have to wait long then.
      accepted = CONFIRMATIONS;
    }
    frontier = time;
    leaptInARow = 0;
  }

  private double patience() {
    return Math.min(
        (double) PATIENCE_RATIO * accepted,
        PATIENCE_DAYS * clamp(DAY / step, 1, MAX_SAMPLES_A_DAY));
  }
}
