package io.tapline.channel;

import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;

/**
 * An operator's command to one channel or group. It gives no result.
 *
 * @param channel the channel's name, or the group's
 * @param time epoch milliseconds if the record itself names a time, else {@link Timed#NO_TIME}
 * @param action what to do
 * @param origin where the command came from
 * @param length of a mute; zero ends one
 * @param toGroup whether the name is a group's
 * @param settings of a set, by their keys under {@code model}. A list is written {@code [a, b]}.
 *     Empty text drops what an earlier set gave that key, and no keys at all drop everything
 */
public record Control(
    String channel,
    long time,
    Action action,
    Origin origin,
    Duration length,
    boolean toGroup,
    Map<String, String> settings)
    implements Timed {
  private static final Pattern WILDCARD = Pattern.compile("[*?]|\\{\\w+}");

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
    MUTE,
    /** Take model settings over the configured ones. */
    SET
  }

  /** A command to a channel, with no length. */
  public Control(String channel, long time, Action action, Origin origin) {
    this(channel, time, action, origin, Duration.ZERO, false, Map.of());
  }

  /** Mutes a channel for so long from its latest sample. */
  public static Control mute(String channel, Duration length) {
    return new Control(channel, NO_TIME, Action.MUTE, Origin.NONE, length, false, Map.of());
  }

  /** Gives a channel of a stream some {@link #settings} over its configured ones. */
  public static Control set(String channel, Map<String, String> settings) {
    return new Control(channel, NO_TIME, Action.SET, Origin.NONE, Duration.ZERO, false, settings);
  }

  /** The reject to give if nothing has this very name, and it looks like a pattern. */
  public Optional<Reject> asPattern() {
    String why = "nothing has this name, and a control takes no wildcards; send one for each name";
    return WILDCARD.matcher(channel).find()
        ? Optional.of(Reject.of(this, Reject.Reason.BAD_CONTROL, why))
        : Optional.empty();
  }
}
