package io.tapline.episode;

import static io.tapline.filter.Step.NO_TIME;

import io.tapline.state.StateReader;
import io.tapline.state.StateWriter;

/** A span of sample time in which no episode opens or worsens. */
public final class Mute {
  /** Zero if there has been no mute. */
  private long length;

  /** Earlier times are not muted, so that one clock far ahead cannot mute for years. */
  private long from;

  /** NO_TIME while it waits for a first sample to start from. */
  private long until;

  /**
   * Replaces any earlier mute.
   *
   * @param time what the length counts from; with none, the latest sample's time
   * @param latest that time; with none, the next sample's
   */
  public void start(long millis, long time, long latest) {
    length = millis;
    long start = time == NO_TIME ? latest : time;
    until = start == NO_TIME ? NO_TIME : start + millis;
    from = latest == NO_TIME ? NO_TIME : Math.min(start, latest) - millis;
  }

  public boolean isSet() {
    return length > 0;
  }

  /** How long it lasts from a time on; zero if it is over by then. */
  public long leftAt(long time) {
    boolean applies = isSet() && time != NO_TIME && time >= from && until != NO_TIME;
    return applies ? Math.max(0, until - time) : 0;
  }

  boolean covers(long sampleTime) {
    if (!isSet()) {
      return false;
    }
    if (until == NO_TIME) {
      start(length, NO_TIME, sampleTime);
    }
    return leftAt(sampleTime) > 0;
  }

  void save(StateWriter out) {
    out.writeLong(length);
    out.writeLong(from);
    out.writeLong(until);
  }

  void load(StateReader in) {
    length = in.readLong();
    from = in.readLong();
    until = in.readLong();
  }
}
