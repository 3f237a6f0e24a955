package io.tapline.channel;

import java.time.Duration;

/**
 * An operator's command to one channel or group. It gives no result.
 *
 * @param channel the channel's name, or the group's
 * @param time epoch milliseconds if the record itself names a time, else {@link Timed#NO_TIME}
 * @param action what to do
 * @param origin where the command came from
 * @param length of a mute; zero ends one
 * @param toGroup whether the name is a group's
 */
public record Control(
    String channel, long time, Action action, Origin origin, Duration length, boolean toGroup)
    implements Timed {
  /** The commands. */
  public enum Action {
    /** Keep predicting and scoring, but stop adapting. */
    FREEZE,
    /** Adapt again. */
    RESUME,
    /** Forget everything but the count of results, and close any episode. */
    RESET,
    /** Give a {@link Forecast} now. */
    FORECAST,
    /** Open no episode for a length of sample time. */
    MUTE
  }

  /** A command to a channel, with no length. */
  public Control(String channel, long time, Action action, Origin origin) {
    this(channel, time, action, origin, Duration.ZERO, false);
  }

  /** Mutes a channel for so long from its latest sample. */
  public static Control mute(String channel, Duration length) {
    return new Control(channel, NO_TIME, Action.MUTE, Origin.NONE, length, false);
  }
}
