package io.tapline.filter.auto;

import io.tapline.kernel.RobustScale;
import io.tapline.state.StateReader;
import io.tapline.state.StateWriter;
import java.util.Arrays;

/** What a self-tuning filter remembers of the samples themselves: past values and running means. */
final class History {
  /** The target has running means over 4, 16, 64 and 256 samples, called its levels. */
  static final int LEVELS = 4;

  static final int LONGEST_LEVEL = LEVELS - 1;

  private static final double[] LEVEL_SHARES = {1.0 / span(0), 1.0 / span(1), 1.0 / span(2)};

  /** A sample moves the means as if it were at most this many standard deviations from them. */
  private static final double MAX_DEVIATIONS = 8;

  // Each regressor, and after them the target, has these four numbers in the state.
  private static final int LAST = 0;
  private static final int MEAN = 1;
  private static final int SPREAD = 2;
  private static final int SPREAD_COUNT = 3;
  private static final int SIGNAL = 4;

  final int taps;
  final int inputs;

  /** The signals, then the shorter levels, then {@code taps + 1} values, newest first. */
  private final double[] state;

  private final int levelsFrom;
  private final int valuesFrom;

  /** Samples so far, up to the longest span. */
  private int count;

  History(int taps, int inputs) {
    this.taps = taps;
    this.inputs = inputs;
    levelsFrom = SIGNAL * (inputs + 1);
    valuesFrom = levelsFrom + LONGEST_LEVEL;
    state = new double[valuesFrom + taps + 1];
  }

  /** How many samples a level averages. */
  static int span(int level) {
    return 4 << (2 * level);
  }

  boolean isEmpty() {
    return count == 0;
  }

  /** The value {@code age} samples before the latest. */
  double value(int age) {
    return state[valuesFrom + age];
  }

  double level(int level) {
    return level == LONGEST_LEVEL ? mean(inputs) : state[levelsFrom + level];
  }

  double last(int input) {
    return state[SIGNAL * input + LAST];
  }

  double mean(int input) {
    return state[SIGNAL * input + MEAN];
  }

  void add(double[] x, double value) {
    if (count == 0) {
      start(x, value);
      return;
    }
    count = Math.min(count + 1, span(LONGEST_LEVEL));
    double share = 1.0 / count;
    for (int i = 0; i < inputs; i++) {
      follow(SIGNAL * i, x[i], share);
    }
    double tamed = follow(SIGNAL * inputs, value, share);
    for (int level = 0; level < LONGEST_LEVEL; level++) {
      int at = levelsFrom + level;
      double levelShare = count < span(level) ? share : LEVEL_SHARES[level];
      state[at] = RobustScale.flush(state[at] + (tamed - state[at]) * levelShare);
    }
    System.arraycopy(state, valuesFrom, state, valuesFrom + 1, taps);
    state[valuesFrom] = value;
  }

  void save(StateWriter out) {
    out.writeShort(count);
    out.writeDoubles(state);
  }

  void load(StateReader in) {
    count = in.readShort();
    in.readDoubles(state);
  }

  private void start(double[] x, double value) {
    count = 1;
    for (int i = 0; i <= inputs; i++) {
      state[SIGNAL * i + LAST] = i < inputs ? x[i] : value;
      state[SIGNAL * i + MEAN] = last(i);
    }
    Arrays.fill(state, levelsFrom, state.length, value);
  }

  /** Takes in one signal's number, and returns it as the means see it. */
  private double follow(int signal, double number, double share) {
    double mean = state[signal + MEAN];
    double spread = state[signal + SPREAD];
    double gap = number - mean;
    boolean outlier = spread > 0 && gap * gap > MAX_DEVIATIONS * MAX_DEVIATIONS * spread;
    // A signal that stands still says nothing of its spread.
    if (number != state[signal + LAST] || outlier) {
      RobustScale.track(state, signal + SPREAD, signal + SPREAD_COUNT, gap * gap);
    }
    double step = outlier ? Math.copySign(MAX_DEVIATIONS * Math.sqrt(spread), gap) : gap;
    state[signal + MEAN] = RobustScale.flush(mean + step * share);
    state[signal + LAST] = number;
    return mean + step;
  }
}
