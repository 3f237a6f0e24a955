package io.tapline.alarm;

import io.tapline.state.StateReader;
import io.tapline.state.StateWriter;

/** The range in which one statistic of a channel has lately kept. */
final class UsualRange {
  /** Once an episode has doubled the width, each further sample adds at most this much of it. */
  private static final double SLOW_GROWTH = 0.1;

  /** Each alarm beyond this many adds the whole margin again. */
  private static final double FREE_ALARMS = 3;

  private static final double MAX_ALARMS = 10;

  /** Alarms are remembered 25 times as long as edges. */
  private static final double ALARM_FADE = 0.04;

  private double low;
  private double high;

  /** How much more the range may widen at once in this episode. */
  private double allowance;

  /** The alarms that it has raised, fading. */
  private double alarms;

  void reset(double newLow, double newHigh) {
    low = newLow;
    high = newHigh;
  }

  /** The nearest number within the range. */
  double clamp(double number) {
    return number > high ? high : number < low ? low : number;
  }

  boolean excludes(double number) {
    return number > high || number < low;
  }

  double distanceTo(double number) {
    return Math.abs(number - clamp(number));
  }

  double width() {
    return high - low;
  }

  /** Moves the nearer edge that share of the way to a number outside. */
  void widen(double number, double share) {
    move(number, share * distanceTo(number));
  }

  /** By how much to multiply the margin: more than 1 once this range has alarmed often. */
  double caution() {
    return 1 + Math.max(0, alarms - FREE_ALARMS);
  }

  void countAlarm() {
    alarms = Math.min(alarms + 1, MAX_ALARMS);
  }

  void startEpisode() {
    allowance = width();
  }

  /**
   * Widens towards an unusual number. One spike of any size no more than doubles the range, so it
   * cannot hide the next, yet a lasting change is soon taken in.
   */
  void widenWarily(double number, double margin) {
    double distance = distanceTo(number);
    double step = Math.min(distance, Math.max(allowance, SLOW_GROWTH * (width() + margin)));
    allowance = Math.max(allowance - step, 0);
    move(number, step);
  }

  /** Draws the edges in by those shares of the width. */
  void shrink(double lowShare, double highShare) {
    double width = width();
    alarms -= ALARM_FADE * (lowShare + highShare) * alarms;
    low += lowShare * width;
    high -= highShare * width;
  }

  void save(StateWriter out) {
    out.writeDouble(low);
    out.writeDouble(high);
    out.writeDouble(allowance);
    out.writeDouble(alarms);
  }

  void load(StateReader in) {
    low = in.readDouble();
    high = in.readDouble();
    allowance = in.readDouble();
    alarms = in.readDouble();
  }

  private void move(double towards, double distance) {
    if (towards > high) {
      high += distance;
    } else {
      low -= distance;
    }
  }
}
