package io.tapline.filter;

/** What a filter is told of a sample before its value. One instance serves a whole block. */
public final class Step {
  /** The time of a sample that has none. */
  public static final long NO_TIME = Long.MIN_VALUE;

  /** Keeps the time from overflowing, however small the rate. */
  private static final double MAX_ELAPSED_MILLIS = 1e15;

  /** Holds the sample's {@link Shape#width()} numbers. A filter does not keep it. */
  public final double[] x;

  private final int width;
  private final long start;
  private final double rate;
  private int index;

  /**
   * Starts at the first of some samples.
   *
   * @param start the first one's time, in epoch milliseconds
   * @param rate samples a second; 0 if they all have that time
   */
  public Step(double[] x, Shape shape, long start, double rate) {
    this.x = x;
    this.width = shape.width();
    this.start = start;
    this.rate = rate;
  }

  /** Samples that have no time. */
  public static Step of(double[] x, Shape shape) {
    return new Step(x, shape, NO_TIME, 0);
  }

  /** The time of the sample at an index of a block. */
  public static long timeOf(long start, double rate, int index) {
    return start != NO_TIME && rate > 0
        ? start + (long) Math.min(index * 1000.0 / rate, MAX_ELAPSED_MILLIS)
        : start;
  }

  /** Moves to the sample at an index. */
  public Step at(int sample) {
    index = sample;
    return this;
  }

  /** Where in {@link #x} the sample's numbers start. */
  public int from() {
    return index * width;
  }

  /** Epoch milliseconds, or {@link #NO_TIME}. */
  public long time() {
    return timeOf(start, rate, index);
  }
}
