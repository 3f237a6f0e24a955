package io.tapline.config;

/** A failure that the user can put right. The message says how, and needs no stack trace. */
public final class TaplineException extends RuntimeException {
  private static final long serialVersionUID = 1;

  public TaplineException(String message) {
    super(message);
  }

  public TaplineException(String message, Throwable cause) {
    super(message, cause);
  }
}
