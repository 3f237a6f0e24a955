package io.tapline.range;

import static io.tapline.kernel.RobustScale.follow;

import io.tapline.state.StateReader;
import io.tapline.state.StateWriter;

/**
 * The range in which the next value is expected. Its scale is the mean size of recent errors, which
 * makes it narrow where it can be, and its {@link RangeFactors} make it hold its coverage.
 */
public final class ExpectedRange {
  private static final double RATE = 0.02;

  /** The scale mixes the mean sizes over so many errors. */
  private static final double FAST_MEMORY = 5;

  private static final double SLOW_MEMORY = 200;
  private static final double FAST_SHARE = 0.5;

  /** An error counts for at most this many times the scale, once there have been a few. */
  private static final double MAX_ERROR = 20;

  private static final int WARM_UP = 16;

  /** A slow mean that is this many times the fast one stems from an upset that is over. */
  private static final double STALE_RATIO = 100;

  private final RangeFactors factors;
  private double fast;
  private double slow;
  private int count;

  // Of the latest sample.
  private double prediction;
  private double widening;
  private double lower;
  private double upper;

  public ExpectedRange(double coverage) {
    factors = new RangeFactors(coverage, RATE);
  }

  /** Whether it has seen no errors yet. */
  public boolean isBlank() {
    return count == 0;
  }

  /** Starts from errors of that mean size, if it is known. */
  public void assume(double errorSize) {
    if (errorSize > 0) {
      fast = errorSize;
      slow = errorSize;
      count = WARM_UP;
    }
  }

  /**
   * Sets the range for the next value.
   *
   * @param times how much larger than usual this prediction's error is likely to be
   */
  public void expect(double centre, double times) {
    prediction = centre;
    widening = times;
    double low = factors.lower(centre, scale() * times);
    double high = factors.upper(centre, scale() * times);
    lower = Rounding.down(low, high - low);
    upper = Rounding.up(high, high - low);
  }

  public double lower() {
    return lower;
  }

  public double upper() {
    return upper;
  }

  /**
   * Takes the value that was just expected.
   *
   * @param moving false for a stuck sensor, which has not become calmer
   */
  public void learn(double value, boolean moving) {
    double size = Math.abs(value - prediction) / widening;
    double scale = scale();
    if (scale > 0) {
      factors.learn(value, lower, upper);
      size = count >= WARM_UP && size > MAX_ERROR * scale ? MAX_ERROR * scale : size;
    }
    if (moving) {
      count += count < SLOW_MEMORY ? 1 : 0;
      fast = follow(fast, size, count, FAST_MEMORY);
      slow = follow(slow, size, count, SLOW_MEMORY);
      if (slow > STALE_RATIO * fast && size > 0) {
        slow = follow(slow, size, count, FAST_MEMORY);
      }
    }
  }

  public void save(StateWriter out) {
    out.writeDouble(fast);
    out.writeDouble(slow);
    out.writeByte(count);
    factors.save(out);
  }

  public void load(StateReader in) {
    fast = in.readDouble();
    slow = in.readDouble();
    count = Byte.toUnsignedInt((byte) in.readByte());
    factors.load(in);
  }

  private double scale() {
    return FAST_SHARE * fast + (1 - FAST_SHARE) * slow;
  }
}
