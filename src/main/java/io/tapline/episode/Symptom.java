package io.tapline.episode;

import java.util.Locale;

/** The reason that an alarm gives. State keeps the ordinal, so add new ones at the end. */
public enum Symptom {
  /** A brief departure. */
  SPIKE,
  /** A lasting change of level, or a drift. */
  SHIFT,
  /** Harder to predict than it was. */
  NOISIER,
  /** Constant or far quieter than it was, or a counter that has stopped. */
  STUCK,
  /** No samples for {@code model.silent-after}. */
  SILENT;

  /** As records spell it. */
  public String label() {
    return name().toLowerCase(Locale.ROOT);
  }
}
