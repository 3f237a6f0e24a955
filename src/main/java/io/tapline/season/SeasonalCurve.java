package io.tapline.season;

import static io.tapline.kernel.RobustScale.clip;
import static io.tapline.kernel.RobustScale.follow;
import static io.tapline.season.SampleClock.DAY;

import io.tapline.filter.fit.PlainRidgeFit;
import io.tapline.season.PeriodScout.Period;
import io.tapline.season.Profile.Habit;
import io.tapline.state.StateReader;
import io.tapline.state.StateWriter;
import java.util.Arrays;

/**
 * The season: a weighted sum of four profiles. The usual day learns slowly. The latest days, the
 * week and a cycle that a scout has found each learn what the others leave.
 */
final class SeasonalCurve {
  static final int PARTS = 4;

  private static final int USUAL_DAY = 0;
  private static final int LATEST_DAYS = 1;
  private static final int WEEK = 2;
  private static final int CYCLE = 3;

  private static final Habit[] HABITS = {
    new Habit(48, 0.06, 3), new Habit(48, 0.6, 2), new Habit(336, 0.1, 3), new Habit(56, 0.2, 3)
  };

  /** The profiles' weights before any evidence. A fit learns what to add. */
  private static final double[] PRIOR = {0.5, 0.3, 0.35, 0.3};

  // See PlainRidgeFit for these four. The first three count in main periods, as the next two do.
  private static final double BLEND_MEMORY = 20;
  private static final double BLEND_NOISE_MEMORY = 2;
  private static final double BLEND_RIDGE = 0.8;
  private static final double BLEND_OUTLIER_SHARE = 0.3;

  private static final double WEEK_MEMORY = 7;
  private static final double SWING_MEMORY = 3;

  /** An error counts for at most so many usual ones, plus so many times the quick profiles. */
  private static final double MAX_ERRORS = 3;

  private static final double MAX_PROFILES = 2;

  /** A sample after a gap moves the levels as at most so many would. */
  private static final double MAX_GAP_WEIGHT = 4;

  /** A value so many swings from what is expected is wild. */
  private static final double WILD = 1000;

  private static final int WARM_UP = 16;

  /** Periods that differ by less than this share are the same. */
  static final double SAME_PERIOD = 0.04;

  /** A cycle gives way to one that is so much stronger, and is weakened by each that is not. */
  private static final double RIVAL_RATIO = 1.2;

  private static final float STRENGTH_DECAY = 0.95f;

  private final Profile[] profiles = new Profile[PARTS];
  private final PlainRidgeFit blend = new PlainRidgeFit(PARTS, BLEND_OUTLIER_SHARE);

  /** Each profile at the sample being predicted, and at the one before. */
  private final double[] readings = new double[PARTS];

  private final double[] previous = new double[PARTS];

  private boolean hasCalendar;

  /** Steps since it has had the calendar, while that is young. */
  private float calendarAge;

  private float cycleStrength;

  // The levels of the value less the day, less the week, and less the whole season.
  private double dayLevel;
  private double weekLevel;
  private double level;

  private double errorSize;
  private double swing;
  private double value;

  SeasonalCurve() {
    Arrays.setAll(profiles, part -> new Profile(HABITS[part]));
  }

  /** Gives it the profiles of the day and the week, afresh. */
  void addCalendar(double step, double localTime) {
    hasCalendar = true;
    calendarAge = 0;
    profiles[USUAL_DAY].start(DAY, DAY / step, localTime);
    profiles[LATEST_DAYS].start(DAY, DAY / step, localTime);
    profiles[WEEK].start(7 * DAY, 7 * DAY / step, localTime);
  }

  boolean hasCalendar() {
    return hasCalendar;
  }

  /** Whether its calendar has knots enough for samples that come so often. */
  boolean suits(double step) {
    return !hasCalendar || profiles[WEEK].suits(7 * DAY / step);
  }

  /** The samples in the found cycle; 0 if there is none. */
  double cycle() {
    return profiles[CYCLE].exists() ? profiles[CYCLE].period() : 0;
  }

  /** Takes a period that a scout has found, if it is the present one or clearly better. */
  void offer(Period found, double position) {
    if (Math.abs(found.samples() - cycle()) < SAME_PERIOD * cycle()) {
      profiles[CYCLE].retune(found.samples(), position);
      cycleStrength = (float) found.strength();
    } else if (found.strength() > RIVAL_RATIO * cycleStrength) {
      // Its samples fall on every phase, so it can use more knots than it has samples.
      profiles[CYCLE].start(found.samples(), 2 * found.samples(), position);
      cycleStrength = (float) found.strength();
      previous[CYCLE] = 0;
    } else {
      cycleStrength *= STRENGTH_DECAY;
    }
  }

  /** Keeps the calendar's phase when the wall clock is swapped for one that is so much later. */
  void delay(double millis) {
    for (int part = 0; part < CYCLE; part++) {
      profiles[part].delay(millis);
    }
  }

  /** Moves to the next sample. */
  void moveTo(double localTime, double position) {
    value = 0;
    for (int part = 0; part < PARTS; part++) {
      readings[part] = profiles[part].moveTo(part == CYCLE ? position : localTime);
      value += weight(part) * readings[part];
    }
  }

  /** The season at the sample that it has moved to. */
  double value() {
    return value;
  }

  /** The season at any time. */
  double read(double localTime, double position) {
    double sum = 0;
    for (int part = 0; part < PARTS; part++) {
      sum += weight(part) * profiles[part].read(part == CYCLE ? position : localTime);
    }
    return sum;
  }

  /** How much a profile has changed since the sample before. */
  double change(int part) {
    return readings[part] - previous[part];
  }

  /** How much the season has. */
  double change() {
    double sum = 0;
    for (int part = 0; part < PARTS; part++) {
      sum += weight(part) * change(part);
    }
    return sum;
  }

  /** The mean of the value less the season, over about one main period. */
  double level() {
    return level;
  }

  /** The mean size of the errors of level and profiles alone. */
  double errorSize() {
    return errorSize;
  }

  /** The mean distance of the value from its level, or a little more. */
  double swing() {
    return swing;
  }

  /** Starts every level from that of a signal that has stepped. */
  void resetLevels(double remainder) {
    dayLevel = remainder;
    weekLevel = remainder;
    level = remainder;
  }

  /** Whether a value is too far out to say anything of the season. */
  boolean isWild(double sample, int count) {
    return count > WARM_UP && swing > 0 && Math.abs(sample - value - level) > WILD * swing;
  }

  /**
   * Takes the value of the sample that it has moved to.
   *
   * @param period the samples in the main period
   * @param count the samples so far
   */
  void learn(double sample, Moment moment, double period, int count, boolean teaches) {
    double week = Math.min(1, weight(WEEK)) * readings[WEEK];
    double cycle = Math.min(1, weight(CYCLE)) * readings[CYCLE];
    double raw = sample - dayLevel - readings[USUAL_DAY] - week - cycle;
    double most =
        MAX_ERRORS * errorSize
            + MAX_PROFILES * (Math.abs(readings[LATEST_DAYS]) + Math.abs(readings[CYCLE]));
    double error = count > WARM_UP && errorSize > 0 ? clip(raw, most) : raw;
    double deviation = sample - (raw - error) - level;
    double weekError = error + dayLevel - weekLevel - (readings[WEEK] - week);
    double steps = Math.min(Math.abs(moment.steps()), MAX_GAP_WEIGHT);
    if (teaches) {
      learnWeights(deviation, period);
      profiles[USUAL_DAY].add(error + week);
      // These would mistake the usual day for news while that is still blank.
      calendarAge += calendarAge < 2 * period ? (float) steps : 0;
      if (calendarAge >= period) {
        profiles[LATEST_DAYS].add(error - readings[LATEST_DAYS]);
      }
      if (calendarAge >= 2 * period) {
        profiles[WEEK].add(weekError);
      }
      profiles[CYCLE].add(error - (readings[CYCLE] - cycle));
    }
    if (moment.moving()) {
      errorSize = follow(errorSize, Math.abs(error), count, period);
    }
    double span = period / steps;
    dayLevel = follow(dayLevel, dayLevel + error, count, span);
    weekLevel = follow(weekLevel, weekLevel + weekError, count, WEEK_MEMORY * span);
    level = follow(level, level + deviation - value, count, span);
    swing =
        follow(swing, Math.abs(value) + Math.abs(deviation - value), count, SWING_MEMORY * period);
  }

  /** Ends a sample. */
  void advance() {
    System.arraycopy(readings, 0, previous, 0, PARTS);
  }

  void save(StateWriter out) {
    for (Profile profile : profiles) {
      profile.save(out);
    }
    blend.write(out);
    out.writeDoubles(previous);
    out.writeBoolean(hasCalendar);
    out.writeFloat(calendarAge);
    out.writeFloat(cycleStrength);
    out.writeDouble(dayLevel);
    out.writeDouble(weekLevel);
    out.writeDouble(level);
    out.writeDouble(errorSize);
    out.writeDouble(swing);
  }

  void load(StateReader in) {
    for (Profile profile : profiles) {
      profile.load(in);
    }
    blend.read(in);
    in.readDoubles(previous);
    hasCalendar = in.readBoolean();
    calendarAge = in.readFloat();
    cycleStrength = in.readFloat();
    dayLevel = in.readDouble();
    weekLevel = in.readDouble();
    level = in.readDouble();
    errorSize = in.readDouble();
    swing = in.readDouble();
  }

  private double weight(int part) {
    double weight = PRIOR[part] + blend.weight(part + 1);
    return weight > 0 ? weight : 0;
  }

  private void learnWeights(double deviation, double period) {
    double target = deviation;
    boolean blank = true;
    for (int part = 0; part < PARTS; part++) {
      blend.set(part + 1, readings[part]);
      target -= PRIOR[part] * readings[part];
      blank &= readings[part] == 0;
    }
    if (!blank) {
      blend.estimate();
      blend.learn(target, BLEND_MEMORY * period, BLEND_NOISE_MEMORY * period, BLEND_RIDGE * period);
    }
  }
}
