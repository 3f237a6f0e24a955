package io.tapline.lab;

import java.util.OptionalLong;

/**
 * Finds where a noisy learning curve comes down to a level: the sample at which the running sum of
 * loss minus level peaks. Before it the loss is on average above the level and after it below, so
 * no smoothing window has to be chosen and a lucky dip does not count.
 */
public final class Convergence {
  /** A later peak leaves too few samples to show that the curve stays down. */
  private static final double LATEST_SHARE = 0.9;

  /** The sum since the peak, which unlike the whole sum is not swamped by a huge first error. */
  private double surplus;

  private long peakAt;
  private long samples;

  /** Takes the next sample's loss, and the level that it should reach. */
  public void add(double loss, double level) {
    samples++;
    surplus += loss - level;
    if (surplus > 0 || Double.isNaN(surplus)) {
      surplus = 0;
      peakAt = samples;
    }
  }

  /** How many samples it took; empty if the curve has not come down. */
  public OptionalLong samples() {
    return peakAt > LATEST_SHARE * samples ? OptionalLong.empty() : OptionalLong.of(peakAt);
  }
}
