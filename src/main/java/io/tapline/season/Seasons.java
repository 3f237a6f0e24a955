package io.tapline.season;

import io.tapline.season.PeriodScout.Period;
import io.tapline.state.StateReader;
import io.tapline.state.StateWriter;
import java.time.ZoneId;
import java.util.function.DoubleUnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Watches a channel's times and looks for periods in its values. It holds a {@link SeasonalModel},
 * which doubles a channel's state, only while one is on trial, pays, or serves forecasts.
 */
public final class Seasons {
  /** With samples this far apart, in milliseconds, the day and the week are tried unasked. */
  private static final double SLOW_STEP = 30_000;

  /** So they are for forecasts that reach this far. */
  private static final double FAR_HORIZON = 3_600_000;

  /** After a failed trial it waits so many times as long, and twice as long as the last time. */
  private static final int WAIT_RATIO = 4;

  /** A change of scale must last so many samples. Each restart doubles that, so none is a habit. */
  private static final int LEAST_CHANGE = 32;

  private static final int MAX_RESTARTS = 16;

  /** The most that a model saves. */
  private static final int MODEL_BYTES = 4100;

  private final boolean looksForSeasons;
  private final ZoneId zone;
  private final @Nullable DoubleUnaryOperator horizon;
  private final SampleClock clock = new SampleClock();
  private final PeriodScout[] scouts = {
    new PeriodScout(1), new PeriodScout(8), new PeriodScout(64)
  };
  private @Nullable SeasonalModel model;
  private int restarts;
  private int lastWait;
  private int wait;

  /**
   * Starts with no model.
   *
   * @param looksForSeasons false for a model that has no season at all, and only serves forecasts
   * @param horizon how many steps of so many milliseconds forecasts reach; null if there are none
   */
  public Seasons(boolean looksForSeasons, ZoneId zone, @Nullable DoubleUnaryOperator horizon) {
    this.looksForSeasons = looksForSeasons;
    this.zone = zone;
    this.horizon = horizon;
  }

  /**
   * Predicts the next sample.
   *
   * @param filter the prediction of a filter that knows no times
   * @param last the value before
   */
  public double predict(long time, double filter, double last) {
    clock.look(time);
    return model == null || clock.isOld() ? filter : model.predict(filter, last);
  }

  /** How many times its usual size the error of that prediction is likely to be. */
  public double widening() {
    return model == null || clock.isOld() ? 1 : model.widening();
  }

  /** What the season alone makes usual for that sample; NaN if it has no say. */
  public double usual() {
    return model == null || clock.isOld() ? Double.NaN : model.usual();
  }

  /** How many times it has seen its main period. */
  public double cyclesSeen() {
    return model == null ? 0 : model.cyclesSeen();
  }

  /**
   * Takes the value just predicted, and says whether it was new rather than late or backfilled.
   *
   * @param moving false for a sensor that is stuck, which has not become calmer
   * @param adapts false for a frozen channel
   */
  public boolean learn(double value, boolean moving, boolean adapts) {
    if (model != null && !clock.isOld()) {
      model.learn(value, moving, adapts);
    }
    clock.advance();
    if (clock.isOld()) {
      return false;
    }
    if (adapts && model != null) {
      review(model);
    }
    wait -= wait > 0 ? 1 : 0;
    if (model == null && (adapts || horizon != null) && mayStart()) {
      if (wantsCalendar()) {
        start(value).addCalendar();
      } else if (horizon != null) {
        start(value);
      }
    }
    if (adapts && looksForSeasons) {
      scout(value);
    }
    return true;
  }

  public SampleClock clock() {
    return clock;
  }

  /** Null while it holds none. */
  public @Nullable SeasonalModel model() {
    return model;
  }

  /** About how many more bytes it may come to save. */
  public int roomToGrow() {
    return model == null ? MODEL_BYTES : 0;
  }

  public void save(StateWriter out) {
    clock.save(out);
    for (PeriodScout scout : scouts) {
      scout.save(out);
    }
    out.writeByte(restarts);
    out.writeInt(lastWait);
    out.writeInt(wait);
    out.writeBoolean(model != null);
    if (model != null) {
      model.save(out);
    }
  }

  public void load(StateReader in) {
    clock.load(in);
    for (PeriodScout scout : scouts) {
      scout.load(in);
    }
    restarts = in.readByte();
    lastWait = in.readInt();
    wait = in.readInt();
    if (in.readBoolean()) {
      SeasonalModel saved = start(0);
      saved.load(in);
      model = looksForSeasons || !saved.hasSeason() ? saved : null;
    }
  }

  private boolean mayStart() {
    return clock.isSettled() && (wait == 0 || horizon != null);
  }

  private boolean wantsCalendar() {
    double step = clock.step();
    boolean far = horizon != null && horizon.applyAsDouble(step) * step >= FAR_HORIZON;
    return looksForSeasons && (step >= SLOW_STEP || far);
  }

  private SeasonalModel start(double value) {
    model = new SeasonalModel(clock, zone, value);
    return model;
  }

  private void scout(double value) {
    for (PeriodScout scout : scouts) {
      Period found = scout.add(value);
      if (found != null && (model != null || mayStart())) {
        (model == null ? start(value) : model).consider(found);
      }
    }
  }

  private void review(SeasonalModel held) {
    int trial = held.takeTrial();
    restarts = trial > 0 ? 0 : restarts;
    if (held.isOutdated(LEAST_CHANGE << restarts) || (trial > 0 && held.isTooCoarse())) {
      restarts = Math.min(restarts + 1, MAX_RESTARTS);
      model = null;
    } else if (trial > 0 && !held.hasPaid() && horizon == null) {
      lastWait = (int) Math.max(2.0 * lastWait, (double) WAIT_RATIO * trial);
      wait = lastWait;
      model = null;
    } else if (trial > 0 && wantsCalendar()) {
      held.addCalendar();
    }
  }
}
