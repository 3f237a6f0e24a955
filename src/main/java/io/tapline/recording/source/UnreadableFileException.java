package io.tapline.recording.source;

import io.tapline.channel.Reject;
import io.tapline.config.TaplineException;
import io.tapline.format.output.OutputEncoder;
import java.io.FileNotFoundException;
import java.io.IOException;

/** Why a whole file cannot be read, or not without guessing. The message says what to do. */
public final class UnreadableFileException extends IOException {
  private static final long serialVersionUID = 1;

  public UnreadableFileException(String message) {
    super(message);
  }

  /** Any failure to read a file, in a user's words. */
  public static TaplineException explain(String file, IOException e) {
    if (e instanceof UnreadableFileException) {
      return new TaplineException(file + ": " + e.getMessage(), e);
    }
    // The message of a file that is not found starts with its name.
    String name = e instanceof FileNotFoundException ? "" : file + ": ";
    return new TaplineException("cannot read " + name + e.getMessage(), e);
  }

  /** The start of a file's text, in a form that cannot disturb a terminal. */
  public static String quote(String text) {
    String excerpt = Reject.excerpt(text);
    return OutputEncoder.quote(excerpt.substring(1, excerpt.length() - 1));
  }
}
