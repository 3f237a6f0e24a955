package io.tapline.format;

import java.io.IOException;

/** Why a whole file cannot be read, or not without guessing. The message says what to do. */
final class Unreadable extends IOException {
  private static final long serialVersionUID = 1;

  Unreadable(String message) {
    super(message);
  }

  /** The start of a file's text, in a form that cannot disturb a terminal. */
  static String quote(String text) {
    return OutputEncoder.quote(Fault.start(text, Fault.EXCERPT_LENGTH));
  }
}
