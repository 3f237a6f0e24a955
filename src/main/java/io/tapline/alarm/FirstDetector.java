package io.tapline.alarm;

import io.tapline.state.StateReader;

/**
 * Reads version 1 of the detector's section, which formats 1 and 2 have. What that did not know is
 * assumed generously and then learned, so that an upgrade raises no alarm.
 */
final class FirstDetector {
  /** A burst reaches about this much of the largest residual, and so many times the most noise. */
  private static final double BURST_PER_RESIDUAL = 0.9;

  private static final double BURST_PER_NOISE = 2.5;

  /** A channel that has had such a score may be one that jumps across its whole range. */
  private static final double JUMPY_SCORE = 6;

  /** Each level's range is widened by this much of itself, at both ends. */
  private static final double WIDENING = 0.15;

  /** The channel may have had a pause of up to so many samples. */
  private static final double LONGEST_RUN = 4000;

  /** It may have been so many times quieter than it is. */
  private static final double QUIETEST = 100;

  private FirstDetector() {}

  static void read(StateReader in, ResidualScale scale, Normal normal) {
    long count = in.readLong();
    in.readLong(); // The end of an episode, which nobody was told had opened.
    Averages averages = normal.averages;
    averages.noise = in.readDouble();
    averages.spread = in.readDouble();
    averages.shortMean = in.readDouble();
    averages.longMean = in.readDouble();
    scale.load(in);
    UsualRange scores = new UsualRange(Statistic.BURST);
    readRange(in, scores);
    readRange(in, normal.range(Statistic.NOISE));
    readRange(in, normal.range(Statistic.VALUE));
    readRange(in, normal.range(Statistic.SHORT_MEAN));
    readRange(in, normal.range(Statistic.LONG_MEAN));

    // A young channel's margins are wider, which suits ranges that were learned by other rules.
    normal.count = (int) Math.min(count, Normal.WARM_UP + 1);
    normal.unit = scale.get();
    normal.settle();
    averages.burst = averages.noise;
    normal.range(Statistic.BURST).learn(BURST_PER_RESIDUAL * scores.high() * scale.get());
    normal.range(Statistic.BURST).learn(BURST_PER_NOISE * normal.range(Statistic.NOISE).high());
    if (scores.high() > JUMPY_SCORE) {
      normal.range(Statistic.BURST).allow(width(normal.range(Statistic.VALUE)));
    }
    for (Statistic level : Normal.LEVELS) {
      UsualRange range = normal.range(level);
      double room = WIDENING * width(range);
      range.allow(range.high() + room);
      range.allow(range.low() - room);
    }
    normal.range(Statistic.RUN).allow(Math.min((double) count, LONGEST_RUN));
    averages.movement = scale.get();
    averages.moves = Averages.ENOUGH_MOVES;
    normal.range(Statistic.QUIET).allow(QUIETEST / scale.get());
  }

  private static double width(UsualRange range) {
    return range.high() - range.low();
  }

  private static void readRange(StateReader in, UsualRange range) {
    range.restart(in.readDouble());
    range.learn(in.readDouble());
    in.readDouble(); // Its room to grow in an episode.
    for (double alarms = in.readDouble(); alarms > 3; alarms--) {
      range.growWary();
    }
  }
}
