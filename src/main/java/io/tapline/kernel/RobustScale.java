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

  /** The value, limited in size to the bound. */
  public static double clip(double value, double bound) {
    return Math.abs(value) <= bound ? value : Math.copySign(bound, value);
  }
}
