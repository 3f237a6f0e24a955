package io.tapline.alarm;

import io.tapline.state.StateReader;
import io.tapline.state.StateWriter;

/** A robust standard deviation of a channel's residuals: their mean size, with outliers clipped. */
final class ResidualScale {
  /** Standard deviation over mean size, for Gaussian noise. */
  private static final double GAUSSIAN_RATIO = Math.sqrt(Math.PI / 2);

  /** A residual counts for at most this many deviations. */
  private static final double CLIP = 3;

  /** The least share of a new residual, once the start is over. */
  private static final double STEADY_SHARE = 1.0 / 256;

  /** Residuals that are clipped, or below this many deviations, suggest that the scale changed. */
  private static final double SUSPICIOUSLY_SMALL = 0.01;

  /** Each of those raises the share of new residuals, so a run of them adapts quickly. */
  private static final double HASTE = 1.25;

  private static final double MAX_HASTY_SHARE = 0.25;

  /** A channel that has never moved by less is taken to have this resolution, relative to size. */
  private static final double ASSUMED_RESOLUTION = 0.002;

  /** A larger count must be small beside the value, since 0 to 1 is a change of state. */
  private static final double FINE_COUNT = 0.101;

  private static final double COARSE_COUNT_SHARE = 0.1;

  /** Allows for values that were once 32-bit floats. */
  private static final double COUNT_TOLERANCE = 1e-3;

  /** Keeps scores finite. */
  private static final double LEAST = 1e-150;

  private double deviation;
  private double share = 1;
  private double lastValue;
  private double smallestMove = Double.POSITIVE_INFINITY;
  private double resolution;

  /** The deviation of the residuals so far, and never less than rounding alone would cause. */
  double get() {
    double least = resolution / 2 + LEAST;
    return deviation > least ? deviation : least;
  }

  double lastValue() {
    return lastValue;
  }

  /** The smallest change that means anything, once this value has come. */
  double resolution(double value) {
    double move = Math.abs(value - lastValue);
    double smallest = move > 0 && move < smallestMove ? move : smallestMove;
    return smallest > resolution && isOneCount(smallest, value) ? smallest : resolution;
  }

  /** Whether a move is such as a sensor's last digit makes: 0.1, 0.25 or 1, but not 0.3. */
  private static boolean isOneCount(double move, double value) {
    double perUnit = 1 / move;
    return Math.abs(perUnit - Math.rint(perUnit)) < COUNT_TOLERANCE * perUnit
        && (move <= FINE_COUNT || move <= COARSE_COUNT_SHARE * Math.abs(value));
  }

  /** Takes a sample. Nothing is clipped during warm-up, when there is no scale to clip to. */
  void add(double value, double residualSize, boolean warm) {
    double present = get();
    boolean small = warm && residualSize < SUSPICIOUSLY_SMALL * present;
    // A sensor that is stuck, and expected to stay so, has not become calmer.
    if (small && value == lastValue) {
      return;
    }
    boolean outlier = warm && residualSize > CLIP * present;
    double size = outlier ? CLIP * present : residualSize;
    deviation += share * (GAUSSIAN_RATIO * size + LEAST - deviation);
    if (outlier || small) {
      share = Math.min(HASTE * share, MAX_HASTY_SHARE);
    } else if (share > STEADY_SHARE) {
      share *= 1 - share / 2;
    }
    double move = Math.abs(value - lastValue);
    if (move < smallestMove && move > 0) {
      smallestMove = move;
    }
    double assumed = ASSUMED_RESOLUTION * Math.abs(value);
    resolution = smallestMove < assumed ? smallestMove : assumed;
    lastValue = value;
  }

  void save(StateWriter out) {
    out.writeDouble(deviation);
    out.writeDouble(share);
    out.writeDouble(lastValue);
    out.writeDouble(smallestMove);
    out.writeDouble(resolution);
  }

  void load(StateReader in) {
    deviation = in.readDouble();
    share = in.readDouble();
    lastValue = in.readDouble();
    smallestMove = in.readDouble();
    resolution = in.readDouble();
  }
}
