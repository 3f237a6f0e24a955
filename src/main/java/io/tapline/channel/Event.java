package io.tapline.channel;

import java.util.Locale;

/** What happened at a sample. Where several things did, the result names the last listed here. */
public enum Event {
  /** Nothing. */
  NONE,
  /** The sample's time is before that of the sample learned just before it. */
  LATE,
  /** The filter ran away and was restarted. */
  DIVERGED,
  /** The channel started afresh with this sample. */
  RESET;

  /** The event's name in results. */
  public String label() {
    return name().toLowerCase(Locale.ROOT);
  }

  Event or(Event other) {
    return compareTo(other) >= 0 ? this : other;
  }
}
