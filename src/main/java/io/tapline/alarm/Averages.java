package io.tapline.alarm;

import static io.tapline.kernel.RobustScale.follow;

import io.tapline.state.StateReader;
import io.tapline.state.StateWriter;

/** The running numbers behind each {@link Statistic}. */
final class Averages {
  // How many samples each covers.
  private static final double BURST_SPAN = 1.5;
  private static final double NOISE_SPAN = 64;
  private static final double SHORT_SPAN = 20;
  private static final double LONG_SPAN = 200;
  private static final double DEPARTURE_SPAN = 6;
  static final int MOVEMENT_SPAN = 16;

  /** Moves are counted up to this. */
  static final int ENOUGH_MOVES = 100;

  double burst;
  double noise;
  int run;

  /** The mean size of the latest changes of value that were not 0. */
  double movement;

  int moves;
  double shortMean;
  double longMean;
  double departure;

  /** The mean distance of the value from its short mean. */
  double spread;

  /** Takes the size of residual {@code count}, whole and limited. */
  void addResidual(double size, double tameSize, int count) {
    burst = follow(burst, size, BURST_SPAN);
    noise = follow(noise, tameSize, count, NOISE_SPAN);
  }

  /** Takes the size of the change from the value before. */
  void addMove(double move) {
    if (move == 0) {
      run += run < Integer.MAX_VALUE ? 1 : 0;
    } else {
      run = 0;
      moves += moves < ENOUGH_MOVES ? 1 : 0;
      movement = follow(movement, move, moves, MOVEMENT_SPAN);
    }
  }

  /** Takes a value, and what was usual for it or else NaN. */
  void addValue(double value, double usual, int count, boolean frozen) {
    shortMean = follow(shortMean, value, count, SHORT_SPAN);
    longMean = follow(longMean, value, count, LONG_SPAN);
    if (!Double.isNaN(usual)) {
      departure = follow(departure, value - usual, DEPARTURE_SPAN);
    }
    if (!frozen) {
      spread = follow(spread, Math.abs(value - shortMean), count, LONG_SPAN);
    }
  }

  double get(Statistic statistic, double value) {
    return switch (statistic) {
      case BURST -> burst;
      case NOISE -> noise;
      case RUN -> run;
      case QUIET -> movement > 0 ? 1 / movement : 0;
      case VALUE -> value;
      case SHORT_MEAN -> shortMean;
      case LONG_MEAN -> longMean;
      case DEPARTURE -> departure;
    };
  }

  void save(StateWriter out) {
    out.writeDouble(burst);
    out.writeDouble(noise);
    out.writeInt(run);
    out.writeDouble(movement);
    out.writeByte(moves);
    out.writeDouble(shortMean);
    out.writeDouble(longMean);
    out.writeDouble(departure);
    out.writeDouble(spread);
  }

  void load(StateReader in) {
    burst = in.readDouble();
    noise = in.readDouble();
    run = in.readInt();
    movement = in.readDouble();
    moves = in.readByte();
    shortMean = in.readDouble();
    longMean = in.readDouble();
    departure = in.readDouble();
    spread = in.readDouble();
  }
}
