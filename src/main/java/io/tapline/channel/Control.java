package io.tapline.channel;

/**
 * An operator's command to one channel. It gives no result.
 *
 * @param channel the channel's name
 * @param time epoch milliseconds if the record itself names a time, else {@link Timed#NO_TIME}
 * @param action what to do
 * @param origin where the command came from
 */
public record Control(String channel, long time, Action action, Origin origin) implements Timed {
  /** The commands. */
  public enum Action {
    /** Keep predicting and scoring, but stop adapting. */
    FREEZE,
    /** Adapt again. */
    RESUME,
    /** Forget everything but the count of results. */
    RESET,
    /** Give a {@link Forecast} now. */
    FORECAST
  }
}
