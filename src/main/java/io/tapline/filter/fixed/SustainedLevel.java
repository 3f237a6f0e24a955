package io.tapline.filter.fixed;

import io.tapline.state.StateReader;
import io.tapline.state.StateWriter;

/** The highest level that a signal has kept up for a while, which spikes do not raise. */
final class SustainedLevel {
  /** So many readings in a row must reach a level. Outliers seldom come so thick. */
  private static final int READINGS = 8;

  private double level;

  // The latest readings in a row that are above the level: how many, and the least of them.
  private int run;
  private double least;

  void add(double size) {
    if (size <= level) {
      run = 0;
      return;
    }
    least = run == 0 ? size : Math.min(least, size);
    if (++run == READINGS) {
      level = least;
      run = 0;
    }
  }

  /** Until there is a level, the readings so far stand in for it. Zero if they were silent. */
  double get() {
    return level == 0 && run > 0 ? least : level;
  }

  void save(StateWriter out) {
    out.writeDouble(level);
    out.writeByte(run);
    out.writeDouble(least);
  }

  void load(StateReader in) {
    level = in.readDouble();
    run = in.readByte();
    least = in.readDouble();
  }
}
