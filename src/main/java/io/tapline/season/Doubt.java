package io.tapline.season;

import io.tapline.state.StateReader;
import io.tapline.state.StateWriter;

/**
 * Overrules the seasons while they are far worse than the filter, sample after sample. That may be
 * a night in which a machine stands still, or they may have learned an upset. So a change that
 * dwarfs their errors, such as the start of the next shift, still gets through.
 */
final class Doubt {
  /** The seasons are far worse if their error is this many times the filter's. */
  private static final double WORSE = 4;

  /** They are doubted after so many such samples, and each other sample takes back several. */
  private static final int ENOUGH = 8;

  private static final int MOST = 12;
  private static final int FORGIVEN = 3;

  /** A change must be so many times their largest error since the doubt began to gather. */
  private static final double DWARFS = 10;

  private int strikes;
  private double largestError;

  /** Whether to leave out what the seasons would add to the filter's prediction. */
  boolean overrules(double lead) {
    return strikes >= ENOUGH && Math.abs(lead) < DWARFS * largestError;
  }

  void learn(double filterError, double error) {
    double size = Math.abs(error);
    if (size > WORSE * Math.abs(filterError)) {
      strikes = Math.min(strikes + 1, MOST);
      largestError = Math.max(largestError, size);
    } else if (strikes > 0) {
      strikes = Math.max(strikes - FORGIVEN, 0);
      largestError = strikes == 0 ? 0 : largestError;
    }
  }

  void save(StateWriter out) {
    out.writeByte(strikes);
    out.writeDouble(largestError);
  }

  void load(StateReader in) {
    strikes = in.readByte();
    largestError = in.readDouble();
  }
}
