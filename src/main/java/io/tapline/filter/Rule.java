package io.tapline.filter;

import java.util.Locale;

/** The update rules, by the names users give in {@code model.rule}. */
public enum Rule {
  AUTO,
  GD,
  EGU,
  EG,
  TWO_STEP,
  TWO_STEP_EG,
  NLMS,
  RLS;

  private final String label = name().toLowerCase(Locale.ROOT).replace('_', '-');

  /** The rule's name in settings, state and output. */
  public String label() {
    return label;
  }

  /** Whether the weights are scaled to the total that the setting {@code u} gives. */
  public boolean hasTotalWeight() {
    return this == EG || this == TWO_STEP_EG;
  }

  /** Whether each step carries on a part of the one before. */
  public boolean hasMomentum() {
    return this == TWO_STEP || this == TWO_STEP_EG;
  }

  /** Whether this is one of the papers' rules, which are exact when given {@code eta}. */
  public boolean takesLearningRate() {
    return this != AUTO && this != NLMS && this != RLS;
  }
}
