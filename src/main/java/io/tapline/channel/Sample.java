package io.tapline.channel;

import io.tapline.filter.Shape;

/**
 * One reading of one channel.
 *
 * @param channel the channel's name
 * @param time epoch milliseconds, or {@link Timed#NO_TIME}
 * @param value the reading, which the filter predicts
 * @param shape what it is predicted from
 * @param x the reference signal's value, or the regressors; not copied, so leave it unchanged
 * @param origin where the sample came from
 */
@SuppressWarnings("ArrayRecordComponent") // A list would box every number.
public record Sample(
    String channel, long time, double value, Shape shape, double[] x, Origin origin)
    implements Timed {
  /** The {@code x} of a sample that has none. */
  @SuppressWarnings("MutablePublicArray") // Empty.
  public static final double[] NO_X = {};

  /** Larger numbers are rejected, so that no sum of squares can overflow. */
  public static final double MAX_SIZE = 1e100;

  /** Whether a filter can take this number: false for NaN, infinities and beyond 1e100. */
  public static boolean isUsable(double number) {
    return Math.abs(number) <= MAX_SIZE;
  }

  /** A sample to be predicted from the channel's own past. */
  public static Sample of(String channel, long time, double value) {
    return new Sample(channel, time, value, Shape.OWN_PAST, NO_X, Origin.NONE);
  }

  /** This sample, to be predicted from a reference signal whose newest value is given. */
  public Sample withReference(double reference) {
    return new Sample(channel, time, value, Shape.REFERENCE, new double[] {reference}, origin);
  }

  /** This sample, to be predicted from the given regressors. */
  public Sample withRegressors(double... regressors) {
    return new Sample(
        channel, time, value, Shape.regressors(regressors.length), regressors.clone(), origin);
  }
}
