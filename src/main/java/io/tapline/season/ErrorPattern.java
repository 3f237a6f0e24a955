package io.tapline.season;

import static io.tapline.kernel.RobustScale.clip;
import static io.tapline.kernel.RobustScale.follow;
import static io.tapline.season.SampleClock.DAY;

import io.tapline.state.StateReader;
import io.tapline.state.StateWriter;

/** How large errors are at each time of day, against their average. */
final class ErrorPattern {
  private static final double RATE = 0.05;
  private static final double PATIENCE = 6;
  private static final double MEMORY = 200;
  private static final double MIN_FACTOR = 0.1;

  /** An error counts for at most this many times what was expected at its time. */
  private static final double MAX_ERROR = 5;

  private static final double MAX_ERROR_FOR_SIZE = 20;
  private static final int WARM_UP = 16;

  private final Profile profile = new Profile(new Profile.Habit(24, RATE, PATIENCE));
  private double size;
  private double reading;

  void start(double step, double localTime) {
    profile.start(DAY, DAY / step, localTime);
  }

  void delay(double millis) {
    profile.delay(millis);
  }

  /** Moves to the next sample, and gives its factor. */
  double moveTo(double localTime) {
    reading = profile.moveTo(localTime);
    return factor(reading);
  }

  double factorAt(double localTime) {
    return factor(profile.read(localTime));
  }

  /** The mean size of an error whose factor is 1. */
  double size() {
    return size;
  }

  /** Takes the error of a sample that came on time. */
  void learn(double error, boolean moving, int count) {
    double factor = factor(reading);
    if (size > 0) {
      profile.add(clip(error / size, MAX_ERROR * factor) - 1 - reading);
    }
    if (moving) {
      double most = count > WARM_UP && size > 0 ? MAX_ERROR_FOR_SIZE * size : Double.MAX_VALUE;
      size = follow(size, clip(error / factor, most), count, MEMORY);
    }
  }

  void save(StateWriter out) {
    profile.save(out);
    out.writeDouble(size);
  }

  void load(StateReader in) {
    profile.load(in);
    size = in.readDouble();
  }

  private static double factor(double reading) {
    return 1 + reading > MIN_FACTOR ? 1 + reading : MIN_FACTOR;
  }
}
