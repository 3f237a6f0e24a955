package io.tapline.recording.source;

import io.tapline.channel.Reject;
import io.tapline.format.output.OutputEncoder;
import java.io.IOException;

/** Why a whole file cannot be read, or not without guessing. The message says what to do. */
public final class UnreadableFileException extends IOException {
  private static final long serialVersionUID = 1;

  public UnreadableFileException(String message) {
    super(message);
  }

  /** The start of a file's text, in a form that cannot disturb a terminal. */
  public static String quote(String text) {
    String excerpt = Reject.excerpt(text);
    return OutputEncoder.quote(excerpt.substring(1, excerpt.length() - 1));
  }
}
