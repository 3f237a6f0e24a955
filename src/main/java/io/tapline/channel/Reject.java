package io.tapline.channel;

import java.util.Locale;

/**
 * Input that gave no result, and why.
 *
 * @param reason the kind of fault
 * @param message the fault in a user's words; at most a few hundred characters
 * @param origin where the input came from
 * @param payload the start of the input, at most {@link #PAYLOAD_LENGTH} characters; empty if it is
 *     not known
 * @param subject the channel whose sample it was; empty if that is not known
 */
public record Reject(Reason reason, String message, Origin origin, String payload, String subject)
    implements Input, Output {
  public static final int PAYLOAD_LENGTH = 200;

  private static final int EXCERPT_LENGTH = 48;

  /** Kinds of fault. Their codes never change. */
  public enum Reason {
    EMPTY,
    MALFORMED,
    WRONG_FORMAT,
    NO_VALUE,
    BAD_VALUE,
    BAD_TIME,
    BAD_CHANNEL,
    BAD_X,
    BAD_CONTROL,
    TOO_LARGE,
    SHAPE_CHANGED,
    INPUT_LOST,
    TOO_MANY_CHANNELS,
    BAD_QUALITY,
    UNKNOWN_SCHEMA,
    NO_BIRTH;

    private final String code = name().toLowerCase(Locale.ROOT).replace('_', '-');

    /** The reason's name in rejects and metrics. */
    public String code() {
      return code;
    }
  }

  /** The reject of an input whose channel is not known. */
  public Reject(Reason reason, String message, Origin origin, String payload) {
    this(reason, message, origin, payload, "");
  }

  /** The reject of an input that was decoded, whose bytes are gone by now. */
  public static Reject of(Timed input, Reason reason, String message) {
    return new Reject(
        reason,
        "channel " + excerpt(input.channel()) + ": " + message,
        input.origin(),
        "",
        input instanceof Control ? "" : input.channel());
  }

  /** The start of a user's text in quotes, for a message. It never ends in half a character. */
  public static String excerpt(String text) {
    if (text.length() <= EXCERPT_LENGTH) {
      return "'" + text + "'";
    }
    boolean half = Character.isHighSurrogate(text.charAt(EXCERPT_LENGTH - 1));
    return "'" + text.substring(0, EXCERPT_LENGTH - (half ? 1 : 0)) + "...'";
  }

  /** Stands in for a channel, so that one partition's rejects stay in order. */
  @Override
  public String channel() {
    return Integer.toString(origin.partition());
  }
}
