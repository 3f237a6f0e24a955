package io.tapline.season;

import java.time.Instant;
import java.time.ZoneId;
import java.time.zone.ZoneOffsetTransition;
import java.time.zone.ZoneRules;

/** Reads a zone's wall clock, and asks its rules only when the clock may have changed. */
final class LocalClock {
  private final ZoneRules rules;
  private long offset;

  /** The offset holds between these times. */
  private long from = Long.MAX_VALUE;

  private long until;

  LocalClock(ZoneId zone) {
    rules = zone.getRules();
  }

  /** Milliseconds to add to a time, to have it as the wall clock shows it. */
  long offsetAt(long time) {
    if (time < from || time >= until) {
      Instant instant = Instant.ofEpochMilli(time);
      ZoneOffsetTransition next = rules.nextTransition(instant);
      offset = 1000L * rules.getOffset(instant).getTotalSeconds();
      from = time;
      until = next == null ? Long.MAX_VALUE : 1000 * next.toEpochSecond();
    }
    return offset;
  }
}
