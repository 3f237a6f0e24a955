package io.tapline.channel;

import io.tapline.filter.StateReader;
import io.tapline.filter.StateWriter;

/**
 * The mean of the latest squared residuals, in constant amortised time and with no subtraction, so
 * that it cannot drift and a spike leaves no trace.
 *
 * <p>The ring is filled in laps. Slots before the cursor hold this lap's squares, whose sum is
 * kept. Each slot from the cursor on holds the sum of the last lap's squares from that slot to the
 * end, which is just the part of that lap still in the window.
 */
final class RollingMse {
  private final double[] ring;
  private int cursor;
  private boolean full;
  private double lapSum;

  RollingMse(int window) {
    ring = new double[window];
  }

  void add(double residual) {
    double square = residual * residual;
    ring[cursor++] = square;
    lapSum += square;
    if (cursor == ring.length) {
      double tail = 0;
      for (int i = ring.length - 1; i >= 0; i--) {
        tail += ring[i];
        ring[i] = tail;
      }
      cursor = 0;
      lapSum = 0;
      full = true;
    }
  }

  /** NaN before the first residual. */
  double mean() {
    return (lapSum + ring[cursor]) / (full ? ring.length : cursor);
  }

  int window() {
    return ring.length;
  }

  void save(StateWriter out) {
    out.writeInt(cursor);
    out.writeBoolean(full);
    out.writeDouble(lapSum);
    out.writeDoubles(ring, 0, full ? ring.length : cursor);
  }

  void load(StateReader in) {
    cursor = in.readInt();
    full = in.readBoolean();
    lapSum = in.readDouble();
    in.readDoubles(ring, 0, full ? ring.length : cursor);
  }
}
