package io.tapline.filter;

import java.io.Serializable;

/**
 * What a channel's value is predicted from.
 *
 * @param kind where the filter's inputs come from
 * @param width how many numbers each sample brings beside its value
 */
public record Shape(Kind kind, int width) implements Serializable {
  public static final Shape OWN_PAST = new Shape(Kind.OWN_PAST, 0);
  public static final Shape REFERENCE = new Shape(Kind.REFERENCE, 1);

  /** The most regressors a sample may have. */
  public static final int MAX_REGRESSORS = 4096;

  private static final int REFERENCE_CODE = -1;

  /** The three kinds of sample. */
  public enum Kind {
    OWN_PAST,
    REFERENCE,
    REGRESSORS
  }

  /** A vector of {@code count} given regressors, or the channel's own past if there are none. */
  public static Shape regressors(int count) {
    return count == 0 ? OWN_PAST : new Shape(Kind.REGRESSORS, count);
  }

  /** The inverse of {@link #code()}. */
  public static Shape ofCode(int code) {
    return code == REFERENCE_CODE ? REFERENCE : regressors(code);
  }

  /** The shape as one number, as state stores it. */
  public int code() {
    return kind == Kind.REFERENCE ? REFERENCE_CODE : width;
  }

  /** How many inputs a filter with this many taps weighs. */
  public int inputs(int taps) {
    return kind == Kind.REGRESSORS ? width : taps;
  }

  /** The shape in a user's words. */
  public String describe() {
    return switch (kind) {
      case OWN_PAST -> "no x (length 0)";
      case REFERENCE -> "a single number as x";
      case REGRESSORS -> "x of length " + width;
    };
  }
}
