package io.tapline.format;

import io.tapline.channel.Reject.Reason;

/** Why part of the input becomes a reject. It has no stack trace, so a flood of them is cheap. */
public final class BadRecord extends Exception {
  private static final long serialVersionUID = 1;

  final Reason reason;
  final String text;

  public BadRecord(Reason reason, String text) {
    super(text, null, false, false);
    this.reason = reason;
    this.text = text;
  }

  public boolean is(Reason kind) {
    return reason == kind;
  }

  /** The same fault, found in a key. */
  public BadRecord ofKey() {
    return new BadRecord(reason, "in the key, " + text);
  }
}
