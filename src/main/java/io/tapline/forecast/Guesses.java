package io.tapline.forecast;

import static io.tapline.kernel.RobustScale.clip;
import static io.tapline.kernel.RobustScale.follow;
import static io.tapline.season.Remainder.LEVELS;

import io.tapline.season.Remainder;
import io.tapline.state.StateReader;
import io.tapline.state.StateWriter;

/** The plain guesses at where a remainder goes: to one of its levels, or on along a trend. */
final class Guesses {
  /** A trend is the mean change over so many samples. */
  private static final double[] TREND_MEMORY = {64, 1024};

  static final int COUNT = LEVELS + TREND_MEMORY.length;

  /** A change counts for at most so many of the remainder's spreads. */
  private static final double MAX_CHANGE = 4;

  /** The levels, and then the slopes of the trends. */
  private final double[] numbers = new double[COUNT];

  /** The remainder so many steps ahead, by one of the guesses. */
  double at(int guess, double steps) {
    return guess < LEVELS ? numbers[guess] : numbers[0] + steps * numbers[guess];
  }

  /**
   * Follows a remainder that has taken a value.
   *
   * @param steps since the value before
   * @param count the values before this one
   */
  void learn(Remainder remainder, double steps, int count) {
    double change = (remainder.level(0) - numbers[0]) / Math.max(1, steps);
    for (int trend = 0; count > 0 && trend < TREND_MEMORY.length; trend++) {
      double tamed = clip(change, MAX_CHANGE * remainder.spread());
      numbers[LEVELS + trend] = follow(numbers[LEVELS + trend], tamed, count, TREND_MEMORY[trend]);
    }
    for (int level = 0; level < LEVELS; level++) {
      numbers[level] = remainder.level(level);
    }
  }

  void copy(Guesses other) {
    System.arraycopy(other.numbers, 0, numbers, 0, COUNT);
  }

  void save(StateWriter out) {
    out.writeDoubles(numbers);
  }

  void load(StateReader in) {
    in.readDoubles(numbers);
  }
}
