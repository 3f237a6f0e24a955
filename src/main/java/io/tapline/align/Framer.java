package io.tapline.align;

import io.tapline.channel.Timed;
import io.tapline.state.StateReader;
import io.tapline.state.StateWriter;
import java.util.List;

/**
 * Cuts a group's samples into frames, with at most one value of each member and about one frame for
 * each sample of the fastest. It goes by sample times alone, so the job and a replay agree.
 */
final class Framer {
  /** A pause of this many steps parts one round of reports from the next. */
  private static final double PAUSE = 0.75;

  /** A frame waits for members that are due within this many steps of its start. */
  private static final double SPAN = 0.9;

  /** Takes each frame. */
  interface FrameSink {
    /** The values are in the members' order, and NaN for those that are missing. */
    void frame(long time, double[] values, boolean afterGap);
  }

  private final List<Member> members;
  private final FrameSink sink;
  private double[] frame = {};
  private boolean forming;
  private long start = Timed.NO_TIME;
  private long latest = Timed.NO_TIME;

  /** The interval of the fastest member that still reports. */
  private double step = Double.POSITIVE_INFINITY;

  Framer(List<Member> members, FrameSink sink) {
    this.members = members;
    this.sink = sink;
  }

  /** The time of the latest samples that were taken. */
  long latest() {
    return latest;
  }

  /**
   * Takes one value of each of some members, all of one time.
   *
   * @return false if they are left out, since most members are already past that time
   */
  boolean take(long time, List<Member> present, double[] values) {
    boolean timed = time != Timed.NO_TIME && latest != Timed.NO_TIME;
    if (timed && time < latest && isBehindMost(time, present)) {
      // Their times count, so that the group follows once most clocks have stepped back.
      present.forEach(member -> member.lastTime = time);
      return false;
    }
    boolean closeBehind = timed && time - latest < PAUSE * step;
    if (forming && (!closeBehind || anyInFrame(present))) {
      close();
    }
    if (!forming) {
      forming = true;
      start = time;
    }
    for (int i = 0; i < present.size(); i++) {
      Member member = present.get(i);
      member.hear(time, closeBehind && member.lastTime != latest);
      member.value = values[i];
    }
    latest = time;
    if (time == Timed.NO_TIME || !waits()) {
      close();
    }
    return true;
  }

  private boolean isBehindMost(long time, List<Member> present) {
    int lead = 0;
    for (Member member : members) {
      if (present.contains(member)) {
        lead--;
      } else if (member.isAlive(time, step)) {
        lead += member.lastTime > time ? 1 : -1;
      }
    }
    return lead > 0;
  }

  private static boolean anyInFrame(List<Member> present) {
    return present.stream().anyMatch(Member::isInFrame);
  }

  private boolean waits() {
    step = Double.POSITIVE_INFINITY;
    for (Member member : members) {
      if (member.interval < step && member.isAlive(latest, step)) {
        step = member.interval;
      }
    }
    for (Member member : members) {
      if (member.isDue(latest, start + SPAN * step, step)) {
        return true;
      }
    }
    return false;
  }

  private void close() {
    if (frame.length != members.size()) {
      frame = new double[members.size()];
    }
    boolean afterGap = true;
    for (int i = 0; i < frame.length; i++) {
      Member member = members.get(i);
      afterGap &= member.afterGap || !member.isInFrame();
      frame[i] = member.value;
      member.value = Double.NaN;
    }
    forming = false;
    sink.frame(latest, frame, afterGap);
  }

  void save(StateWriter out) {
    out.writeBoolean(forming);
    out.writeLong(start);
    out.writeLong(latest);
    out.writeDouble(step);
  }

  void load(StateReader in) {
    forming = in.readBoolean();
    start = in.readLong();
    latest = in.readLong();
    step = in.readDouble();
  }
}
