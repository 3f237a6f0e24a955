package io.tapline.season;

import static io.tapline.kernel.RobustScale.clamp;
import static io.tapline.kernel.RobustScale.clip;
import static io.tapline.kernel.RobustScale.flush;
import static io.tapline.kernel.RobustScale.follow;

import io.tapline.state.StateReader;
import io.tapline.state.StateWriter;
import java.util.Arrays;

/** The recent past of the value less its season: some values, and levels that ignore outliers. */
public final class Remainder {
  /** Level 0 is the latest value, and level j a mean over 4^j samples. */
  public static final int LEVELS = 7;

  private static final int LAGS = 4;
  private static final int FEATURE_LEVELS = 4;

  /** The changes of the latest values, and the shorter levels less the latest. */
  static final int FEATURES = LAGS + FEATURE_LEVELS;

  /** The level from which the spread is measured. */
  private static final int CENTRE = 2;

  private static final double SPREAD_MEMORY = 200;

  /** A value moves the levels, and the spread, as if it were at most so many spreads away. */
  private static final double MAX_FOR_LEVELS = 3;

  private static final double MAX_FOR_SPREAD = 4;

  /** So many values in a row, so many spreads to one side of that level, are a step. */
  private static final int STEP_RUN = 16;

  private static final int STEP_LEVEL = 3;
  private static final double STEP_SPREADS = 20;

  private static final double EDGE_MEMORY = 1000;
  private static final int WARM_UP = 16;

  private final double[] values = new double[LAGS + 1];
  private final double[] levels = new double[LEVELS];
  private int count;
  private double spread;
  private int run;

  // The range of the values, whose ends creep inwards.
  private double low;
  private double high;

  void reset(double value) {
    Arrays.fill(values, value);
    Arrays.fill(levels, value);
    low = value;
    high = value;
  }

  public double level(int level) {
    return levels[level];
  }

  /** The mean distance of the values from their short level. */
  public double spread() {
    return spread;
  }

  double latest() {
    return values[0];
  }

  /** Whether a step is under way that has outlasted most bursts, so the levels no longer hold. */
  boolean isStepping() {
    return Math.abs(run) >= STEP_RUN / 2;
  }

  double feature(int index) {
    return index < LAGS ? values[index] - values[index + 1] : levels[index - LAGS + 1] - values[0];
  }

  /** Takes a value, and says whether the signal has stepped, so that all starts from it. */
  boolean learn(double value, Moment moment) {
    count += count < span(LEVELS - 1) ? 1 : 0;
    boolean settled = isSettled();
    double distance = Math.abs(value - levels[CENTRE]);
    push(value, LEVELS);
    if (moment.moving()) {
      double size = settled ? clip(distance, MAX_FOR_SPREAD * spread) : distance;
      spread = follow(spread, size, count, SPREAD_MEMORY);
    }
    if (moment.gap()) {
      Arrays.fill(values, value);
    }
    double creep = (high - low) / EDGE_MEMORY;
    low = value < low + creep ? value : low + creep;
    high = value > high - creep ? value : high - creep;
    double far = value - levels[STEP_LEVEL];
    if (!settled || Math.abs(far) <= STEP_SPREADS * spread) {
      run = 0;
    } else {
      run = far > 0 ? Math.max(run, 0) + 1 : Math.min(run, 0) - 1;
    }
    if (Math.abs(run) < STEP_RUN) {
      return false;
    }
    run = 0;
    reset(value);
    return true;
  }

  /** A copy, to be fed guesses. */
  Remainder copy() {
    Remainder copy = new Remainder();
    System.arraycopy(values, 0, copy.values, 0, values.length);
    System.arraycopy(levels, 0, copy.levels, 0, LEVELS);
    copy.count = count;
    copy.spread = spread;
    copy.low = low;
    copy.high = high;
    return copy;
  }

  /** Takes a guess at the next change, within bounds that keep any run of guesses finite. */
  void guess(double change) {
    double margin = (high - low) / 2;
    push(clamp(values[0] + change, low - margin, high + margin), 1 + FEATURE_LEVELS);
  }

  void save(StateWriter out) {
    out.writeDoubles(values);
    out.writeDoubles(levels, 1, LEVELS - 1);
    out.writeShort(count);
    out.writeDouble(spread);
    out.writeByte(run);
    out.writeDouble(low);
    out.writeDouble(high);
  }

  void load(StateReader in) {
    in.readDoubles(values);
    in.readDoubles(levels, 1, LEVELS - 1);
    levels[0] = values[0];
    count = in.readShort();
    spread = in.readDouble();
    run = in.readByte();
    low = in.readDouble();
    high = in.readDouble();
  }

  private boolean isSettled() {
    return count > WARM_UP && spread > 0;
  }

  private void push(double value, int levelCount) {
    System.arraycopy(values, 0, values, 1, LAGS);
    values[0] = value;
    levels[0] = value;
    double most = isSettled() ? MAX_FOR_LEVELS * spread : Double.MAX_VALUE;
    for (int level = 1; level < levelCount; level++) {
      double move = clip(value - levels[level], most) / Math.min(span(level), count + 1);
      levels[level] = flush(levels[level] + move);
    }
  }

  private static int span(int level) {
    return 1 << (2 * level);
  }
}
