package io.tapline.config;

/** A setting that is unknown or has a bad value. The message names the key and is fit for users. */
public final class SettingsException extends IllegalArgumentException {
  private static final long serialVersionUID = 1;

  public SettingsException(String message) {
    super(message);
  }
}
