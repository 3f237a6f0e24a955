package io.tapline.filter;

/** A model's parameter is out of range. The message starts with its key in the settings. */
public final class BadParameter extends IllegalArgumentException {
  private static final long serialVersionUID = 1;

  private BadParameter(String message) {
    super(message);
  }

  /** Throws unless the parameter is valid. */
  public static void require(boolean valid, String key, String complaint) {
    if (!valid) {
      throw new BadParameter(key + " " + complaint);
    }
  }
}
