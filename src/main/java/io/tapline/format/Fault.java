package io.tapline.format;

import io.tapline.channel.Origin;
import io.tapline.channel.Reject;
import io.tapline.channel.Reject.Reason;

/** Why part of the input becomes a reject. It has no stack trace, so a flood of them is cheap. */
final class Fault extends Exception {
  private static final long serialVersionUID = 1;
  static final int EXCERPT_LENGTH = 48;

  private final Reason reason;
  private final String text;

  Fault(Reason reason, String text) {
    super(text, null, false, false);
    this.reason = reason;
    this.text = text;
  }

  /** The start of a user's text, for a message. */
  static String excerpt(String text) {
    String start = start(text, EXCERPT_LENGTH);
    return "'" + start + (start.length() < text.length() ? "...'" : "'");
  }

  /** The reject for this fault, holding the start of the payload. */
  Reject at(Origin origin, String payload) {
    return new Reject(reason, text, origin, start(payload, Reject.PAYLOAD_LENGTH));
  }

  /** At most so many characters, never ending in half of one. */
  static String start(String text, int length) {
    if (text.length() <= length) {
      return text;
    }
    return text.substring(0, length - (Character.isHighSurrogate(text.charAt(length - 1)) ? 1 : 0));
  }
}
