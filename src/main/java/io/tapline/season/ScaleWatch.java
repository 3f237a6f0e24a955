package io.tapline.season;

import io.tapline.state.StateReader;
import io.tapline.state.StateWriter;

/** Notices when a signal has become far wilder or far quieter than its seasons, and stays so. */
final class ScaleWatch {
  /** A signal is far quieter while it keeps within this share of the seasons' swing. */
  private static final double QUIET_SHARE = 1e-3;

  /** The change must last so many main periods, which few shutdowns do. */
  private static final double PERIODS = 15;

  /** A young model has less to lose, and goes once the change fills this share of its life. */
  private static final double QUIET_SHARE_OF_LIFE = 0.6;

  private static final double WILD_SHARE_OF_LIFE = 0.15;

  /** A wild sample outweighs so many tame ones, or the nights would excuse a wild day for ever. */
  private static final int WILD_WEIGHT = 8;

  /** The value at which the present quiet began. */
  private double anchor;

  private int quiet;
  private int wild;

  void note(double value, double swing, boolean isWild) {
    wild = isWild ? wild + WILD_WEIGHT : Math.max(wild - 1, 0);
    if (Math.abs(value - anchor) >= QUIET_SHARE * swing) {
      anchor = value;
      quiet = 0;
    } else {
      quiet++;
    }
  }

  /**
   * Whether the change has lasted.
   *
   * @param count the samples that the model has had
   * @param least the fewest samples that are lasting
   */
  boolean hasChanged(double period, int count, int least) {
    int wildSamples = wild / WILD_WEIGHT;
    double lasting = PERIODS * period;
    return (quiet > least && quiet > Math.min(lasting, QUIET_SHARE_OF_LIFE * count))
        || (wildSamples > least && wildSamples > Math.min(lasting, WILD_SHARE_OF_LIFE * count));
  }

  void save(StateWriter out) {
    out.writeDouble(anchor);
    out.writeInt(quiet);
    out.writeInt(wild);
  }

  void load(StateReader in) {
    anchor = in.readDouble();
    quiet = in.readInt();
    wild = in.readInt();
  }
}
