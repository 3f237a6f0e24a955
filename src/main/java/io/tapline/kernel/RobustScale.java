package io.tapline.kernel;

import static io.tapline.kernel.SelfTuningKernel.SCALE_CLIP;
import static io.tapline.kernel.SelfTuningKernel.SCALE_MEMORY;
import static io.tapline.kernel.SelfTuningKernel.TINY;

/** The scalar arithmetic of scales: running mean squares that an outlier barely moves. */
public final class RobustScale {
  private RobustScale() {}

  /** Takes a square into the mean at {@code at}, whose count of squares is at {@code countAt}. */
  public static void track(double[] state, int at, int countAt, double square) {
    double mean = state[at];
    if (mean + square < TINY) {
      return;
    }
    double gap = (mean > 0 && square > SCALE_CLIP * mean ? SCALE_CLIP * mean : square) - mean;
    mean += portion(state, countAt, gap);
    state[at] = mean < TINY ? TINY : mean;
  }

  /** Counts one more number in a mean, and returns how far a gap to that number moves the mean. */
  public static double portion(double[] state, int countAt, double gap) {
    // The memory is a power of two, so the JIT turns the usual division into a product.
    return state[countAt] == SCALE_MEMORY ? gap / SCALE_MEMORY : gap / ++state[countAt];
  }

  /** 0 for a tiny number. One that decays would otherwise end up denormal, which is slow. */
  public static double flush(double number) {
    return Math.abs(number) < TINY ? 0 : number;
  }

  /** A mean over so many numbers, moved by one more. */
  public static double follow(double mean, double number, double memory) {
    return flush(mean + (number - mean) * (1 / memory));
  }

  /** The same for a mean that may have had fewer numbers, this one included, than its memory. */
  public static double follow(double mean, double number, double count, double memory) {
    return count < memory ? follow(mean, number, count) : follow(mean, number, memory);
  }

  /** Serves where an exponential would, and is the same on every processor. */
  public static double toThe16th(double base) {
    double square = base * base;
    double fourth = square * square;
    double eighth = fourth * fourth;
    return eighth * eighth;
  }

  /** The value, limited to a range. */
  public static double clamp(double value, double low, double high) {
    return value > high ? high : value < low ? low : value;
  }

  /** The value, limited in size to the bound. */
  public static double clip(double value, double bound) {
    return Math.abs(value) <= bound ? value : Math.copySign(bound, value);
  }
}
