package io.tapline.alarm;

import static io.tapline.kernel.RobustScale.follow;

import io.tapline.state.StateReader;
import io.tapline.state.StateWriter;

/** How a channel's long mean moves from round to round: one way, as a counter's does, or about. */
final class Trend {
  private static final int MEMORY = 32;

  /** It is steady if this much of its movement is one way, and that adds up to so many swings. */
  private static final double ONE_WAY = 0.8;

  private static final double LEAST_SWINGS = 0.45;

  /** Room is made for so many times the usual drift, and for so many times its wandering. */
  private static final double DRIFT_ROOM = 6;

  private static final double WANDER_ROOM = 8;

  private int rounds;
  private double last;
  private double drift;
  private double travel;

  /** Takes the long mean at the end of a round. */
  void add(double mean) {
    if (rounds > 0) {
      drift = follow(drift, mean - last, rounds, MEMORY);
      travel = follow(travel, Math.abs(mean - last), rounds, MEMORY);
    }
    rounds += rounds < MEMORY ? 1 : 0;
    last = mean;
  }

  /** Goes on from another level. */
  void moveTo(double mean) {
    last = mean;
  }

  /** Learns afresh, from the next round. */
  void forget() {
    rounds = 0;
    drift = 0;
    travel = 0;
  }

  /** How far the level may go in the next round; 0 unless it is steady. */
  double lead(double swing) {
    double size = Math.abs(drift);
    return size > ONE_WAY * travel && size * rounds > LEAST_SWINGS * swing ? DRIFT_ROOM * drift : 0;
  }

  /** How far it may have gone in so many unseen rounds, upwards for 1 and downwards for -1. */
  double reach(double unseen, int direction) {
    return DRIFT_ROOM * Math.max(0, direction * drift) * unseen
        + WANDER_ROOM * Math.max(0, travel - Math.abs(drift)) * Math.sqrt(unseen);
  }

  void save(StateWriter out) {
    out.writeByte(rounds);
    out.writeDouble(last);
    out.writeDouble(drift);
    out.writeDouble(travel);
  }

  void load(StateReader in) {
    rounds = in.readByte();
    last = in.readDouble();
    drift = in.readDouble();
    travel = in.readDouble();
  }
}
