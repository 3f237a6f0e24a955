package io.tapline.alarm;

import static io.tapline.kernel.RobustScale.flush;

import io.tapline.state.StateReader;
import io.tapline.state.StateWriter;

/**
 * The range in which one statistic of a channel has lately kept. It moves only at the end of a
 * round of samples or of an episode, so that a fault cannot creep out with it.
 */
final class UsualRange {
  /** The samples in a round. */
  static final int ROUND = 32;

  /** A common peak rises quickly and falls slowly, so few rounds pass it. */
  private static final double PEAK_RISE = 0.3;

  private static final double PEAK_FALL = 0.012;

  /** An episode moves an edge by at most this part of the range, so it does not hide the next. */
  private static final double GROWTH = 0.16;

  /** Pauses are common in a healthy machine, and are learned faster. */
  private static final double STILLNESS_GROWTH = 2;

  private static final float MAX_CAUTION = 3.3f;
  private static final float CAUTION_FADE = ROUND / 35_000f;

  final Statistic statistic;

  /** If not, the range starts at 0. */
  private final boolean twoSided;

  private double low;
  private double high;

  // Where the edges go back to when no rare peak holds them out.
  private double commonLow;
  private double commonHigh;

  // Of the present round or episode.
  private double least = Double.POSITIVE_INFINITY;
  private double most = Double.NEGATIVE_INFINITY;

  private float caution = 1;

  UsualRange(Statistic statistic) {
    this.statistic = statistic;
    twoSided = statistic.kind == Statistic.Kind.LEVEL;
  }

  double low() {
    return low;
  }

  double high() {
    return high;
  }

  /** Forgets all but this number. */
  void restart(double number) {
    low = twoSided ? number : 0;
    commonLow = low;
    high = number;
    commonHigh = number;
    clearExtremes();
  }

  /** Takes a number as usual, unjudged. */
  void learn(double number) {
    note(number);
    if (number > high) {
      high = number;
      commonHigh = number;
    } else if (number < low) {
      low = number;
      commonLow = number;
    }
  }

  /** Makes room for a number, which is given up in time unless such numbers come. */
  void allow(double number) {
    high = Math.max(high, number);
    low = Math.min(low, number);
  }

  /** The margin beyond each edge, given the deviation, the part in units and a factor for all. */
  double margin(double deviation, double slack, double factor) {
    double sides = twoSided ? 2 : 1;
    double excess = high - low - sides * statistic.noiseReach * deviation;
    double room = excess > 0 ? statistic.widthMargin * excess : -excess / sides;
    return (room + slack) * caution * factor;
  }

  /** How far out a number is: 1 at the end of the margin. */
  double judge(double number, double margin) {
    note(number);
    double reach = twoSided ? (high - low) / 2 : high;
    return Math.abs(number - (high - reach)) / (reach + margin + Double.MIN_NORMAL);
  }

  /** Makes room for the present round's numbers, moved on by so much. */
  void lead(double lead) {
    if (most != Double.NEGATIVE_INFINITY) {
      allow((lead > 0 ? most : least) + lead);
    }
  }

  /** Draws the edges in, and then out to the round's extremes. */
  void endRound() {
    if (most == Double.NEGATIVE_INFINITY) {
      return;
    }
    double share = ROUND / statistic.memory;
    commonHigh = flush(commonHigh + (most - commonHigh) * peakShare(most > commonHigh));
    high = Math.max(most, flush(high - share * Math.max(0, high - commonHigh)));
    if (twoSided) {
      commonLow = flush(commonLow + (least - commonLow) * peakShare(least < commonLow));
      low = Math.min(least, flush(low + share * Math.max(0, commonLow - low)));
    }
    caution -= CAUTION_FADE * (caution - 1);
    clearExtremes();
  }

  /** The present episode's farthest number. */
  double peak() {
    return twoSided && low - least > most - high ? least : most;
  }

  /** How far that is beyond the range. */
  double overshoot() {
    return twoSided ? Math.max(most - high, low - least) : most - high;
  }

  /** Moves the edges part of the way to the episode's extremes, or all of it. */
  void endEpisode(double margin, boolean whole) {
    double growth = statistic.kind == Statistic.Kind.STILLNESS ? STILLNESS_GROWTH : GROWTH;
    double limit = whole ? Double.POSITIVE_INFINITY : growth * (high - low + margin);
    high = Math.max(high, Math.min(most, high + limit));
    low = Math.min(low, Math.max(least, low - limit));
    clearExtremes();
  }

  void growWary() {
    caution = Math.min(caution + statistic.wariness, MAX_CAUTION);
  }

  void clearExtremes() {
    least = Double.POSITIVE_INFINITY;
    most = Double.NEGATIVE_INFINITY;
  }

  void save(StateWriter out) {
    out.writeFloat(caution);
    out.writeDouble(high);
    out.writeDouble(commonHigh);
    out.writeDouble(most);
    if (twoSided) {
      out.writeDouble(low);
      out.writeDouble(commonLow);
      out.writeDouble(least);
    }
  }

  void load(StateReader in) {
    caution = in.readFloat();
    high = in.readDouble();
    commonHigh = in.readDouble();
    most = in.readDouble();
    if (twoSided) {
      low = in.readDouble();
      commonLow = in.readDouble();
      least = in.readDouble();
    }
  }

  private void note(double number) {
    least = number < least ? number : least;
    most = number > most ? number : most;
  }

  private static double peakShare(boolean passed) {
    return passed ? PEAK_RISE : PEAK_FALL;
  }
}
