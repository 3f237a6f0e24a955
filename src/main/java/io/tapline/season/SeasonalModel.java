package io.tapline.season;

import static io.tapline.kernel.RobustScale.clamp;
import static io.tapline.season.SampleClock.DAY;

import io.tapline.season.PeriodScout.Period;
import io.tapline.state.StateReader;
import io.tapline.state.StateWriter;
import java.time.ZoneId;
import org.jspecify.annotations.Nullable;

/**
 * A channel as its season plus a remainder. It predicts each value beside the channel's filter, and
 * can be asked about any time ahead.
 */
public final class SeasonalModel {
  /** The remainder's path is worth following for at most so many steps. */
  public static final int PATH_STEPS = 64;

  /** The main period, in samples, of a model with a calendar, a cycle and neither, at least. */
  private static final double MIN_DAY = 7;

  private static final double MIN_CYCLE = 24;
  private static final double NO_PERIOD = 256;

  /** A review waits for so many samples, days and cycles. */
  private static final double TRIAL_SAMPLES = 512;

  private static final double TRIAL_DAYS = 21;
  private static final double TRIAL_CYCLES = 8;

  /** The first sample after a longer gap may have a wrong clock, and teaches no profile. */
  private static final double LEAP_STEPS = 16;

  /** Nor do the first few, in which an outlier cannot be told from a season. */
  private static final int WARM_UP = 16;

  private final SampleClock clock;
  private final LocalClock wallClock;
  private final SeasonalCurve curve = new SeasonalCurve();
  private final Remainder remainder = new Remainder();
  private final NextValueFit next = new NextValueFit(curve, remainder);
  private final Gate gate = new Gate();
  private final Doubt doubt = new Doubt();
  private final GapBridge bridge = new GapBridge(curve, next);
  private final ErrorPattern errors = new ErrorPattern();
  private final ScaleWatch scale = new ScaleWatch();

  /** Null beside a calendar, where it gains little and there is no room in the state. */
  private @Nullable Reverberation reverberation = new Reverberation();

  private int count;
  private int sinceReview;

  // Of the sample being predicted.
  private double filter;
  private double seasonal;
  private double prediction;
  private double ringing;
  private double widening;

  SeasonalModel(SampleClock clock, ZoneId zone, double value) {
    this.clock = clock;
    wallClock = new LocalClock(zone);
    remainder.reset(value);
    curve.resetLevels(value);
  }

  /** Predicts the sample that the clock is looking at, given the filter's prediction of it. */
  double predict(double filterPrediction, double last) {
    double localTime = localTime(clock.time());
    double steps = clock.steps();
    curve.moveTo(localTime, clock.nextPosition());
    widening = errors.moveTo(localTime);
    filter = filterPrediction;
    seasonal = next.predict();
    prediction = filter;
    if (!gate.isShut() && steps > 0) {
      prediction = gate.blend(filter, seasonal);
      if (steps != 1) {
        prediction = bridge.predict(prediction, filter, last, steps, period());
      }
      if (steps > 1 && errors.size() > 0) {
        widening *= clamp(curve.errorSize() / errors.size(), 1, Math.sqrt(steps));
      }
    }
    ringing = reverberation == null ? 0 : reverberation.predict();
    return gate.isShut() || doubt.overrules(prediction + ringing - filter)
        ? filter
        : prediction + ringing;
  }

  /** How many times its usual size the error of that prediction is likely to be. */
  double widening() {
    return widening;
  }

  /** What is usual at that sample's time, whatever the latest values were. */
  double usual() {
    return curve.value() + curve.level();
  }

  /** How many times it has seen its main period; 0 if it has none. */
  double cyclesSeen() {
    return hasSeason() ? count / period() : 0;
  }

  /** Takes the value just predicted. Unless it adapts, only its history and levels move. */
  void learn(double value, boolean moving, boolean adapts) {
    Moment moment = new Moment(clock.steps(), clock.isGap(), moving);
    count += count < Integer.MAX_VALUE ? 1 : 0;
    boolean teaches = adapts && moment.steps() > 0;
    if (!gate.isShut()) {
      doubt.learn(value - filter, value - prediction - ringing);
    }
    boolean calm = gate.admits(value - filter, value - prediction, count);
    if (calm && teaches) {
      learnPrediction(value, moment);
    }
    if (reverberation != null) {
      reverberation.learn(calm ? value - prediction : 0, count, calm && teaches);
    }
    boolean wild = curve.isWild(value, count);
    if (adapts) {
      sinceReview++;
      scale.note(value, curve.swing(), wild);
    }
    double rest = value - curve.value();
    if (!wild) {
      curve.learn(
          value,
          moment,
          period(),
          count,
          teaches && moment.steps() < LEAP_STEPS && count > WARM_UP);
    }
    curve.advance();
    bridge.note(rest - remainder.latest(), moment.steps());
    if (remainder.learn(rest, moment)) {
      curve.resetLevels(rest);
    }
  }

  private void learnPrediction(double value, Moment moment) {
    double error = value - prediction - ringing;
    gate.learn(value - filter, error, seasonal - filter, moment.gap(), count);
    if (moment.steps() != 1) {
      bridge.learn(value);
    }
    if (!moment.gap()) {
      next.learn(value);
      errors.learn(Math.abs(error), moment.moving(), count);
    }
  }

  /** Gives it daily and weekly profiles, unless it has them. */
  void addCalendar() {
    if (!curve.hasCalendar()) {
      double now = (double) clock.latest() + (double) wallClock.offsetAt(clock.latest());
      curve.addCalendar(clock.step(), now);
      errors.start(clock.step(), now);
      reverberation = null;
      sinceReview = 0;
    }
  }

  /** Takes a period that a scout has found. */
  void consider(Period found) {
    double millis = found.samples() * clock.step();
    if (Math.abs(millis / DAY - 1) < SeasonalCurve.SAME_PERIOD
        || Math.abs(millis / (7 * DAY) - 1) < SeasonalCurve.SAME_PERIOD) {
      addCalendar();
    } else {
      curve.offer(found, clock.position());
    }
  }

  /** The samples that it has had to prove itself, once they are enough; else 0. */
  int takeTrial() {
    int samples = sinceReview;
    if (samples < TRIAL_SAMPLES
        || samples < TRIAL_CYCLES * curve.cycle()
        || (curve.hasCalendar() && samples < TRIAL_DAYS * period())) {
      return 0;
    }
    sinceReview = 0;
    return samples;
  }

  /** Whether it has made the filter's predictions better. To be asked once for each trial. */
  boolean hasPaid() {
    return gate.review();
  }

  /** Whether its calendar is too coarse for how often samples now come. */
  boolean isTooCoarse() {
    return !curve.suits(clock.step());
  }

  /** Whether the signal is no longer the one that it has learned, for so many samples at least. */
  boolean isOutdated(int least) {
    return scale.hasChanged(period(), count, least);
  }

  boolean hasSeason() {
    return curve.hasCalendar() || curve.cycle() > 0;
  }

  /** Whether it has learned nothing yet. */
  public boolean isNew() {
    return count == 0;
  }

  /** The samples in the main period. */
  public double period() {
    if (curve.hasCalendar()) {
      return Math.max(DAY / clock.step(), MIN_DAY);
    }
    return curve.cycle() > 0 ? Math.max(curve.cycle(), MIN_CYCLE) : NO_PERIOD;
  }

  public Remainder remainder() {
    return remainder;
  }

  /** The remainder from now to so many steps ahead. */
  public double[] path(int steps) {
    return next.roll(steps);
  }

  /** The season so many steps after the latest sample. */
  public double seasonAhead(double steps) {
    return curve.read(localTimeAhead(steps), clock.position() + steps);
  }

  /** The mean size of its errors over one step. */
  public double errorSize() {
    return errors.size();
  }

  /** How many times their usual size errors are, so many steps after the latest sample. */
  public double errorFactorAhead(double steps) {
    return errors.factorAt(localTimeAhead(steps));
  }

  void save(StateWriter out) {
    out.writeInt(count);
    out.writeInt(sinceReview);
    curve.save(out);
    remainder.save(out);
    next.save(out);
    gate.save(out);
    doubt.save(out);
    bridge.save(out);
    errors.save(out);
    scale.save(out);
    if (reverberation != null) {
      reverberation.save(out);
    }
    out.writeInt(presentOffset());
  }

  void load(StateReader in) {
    count = in.readInt();
    sinceReview = in.readInt();
    curve.load(in);
    remainder.load(in);
    next.load(in);
    gate.load(in);
    doubt.load(in);
    bridge.load(in);
    errors.load(in);
    scale.load(in);
    if (curve.hasCalendar()) {
      reverberation = null;
    } else if (reverberation != null) {
      reverberation.load(in);
    }
    // Under another time zone, the same hours have other names.
    int delay = presentOffset() - in.readInt();
    curve.delay(delay);
    errors.delay(delay);
  }

  private int presentOffset() {
    return curve.hasCalendar() ? (int) wallClock.offsetAt(clock.latest()) : 0;
  }

  private double localTimeAhead(double steps) {
    return localTime(clock.latest() + Math.round(steps * clock.step()));
  }

  private double localTime(long time) {
    return curve.hasCalendar() ? (double) (time + wallClock.offsetAt(time)) : 0;
  }
}
