package io.tapline.channel;

import io.tapline.filter.StateReader;
import io.tapline.filter.StateWriter;

/** Scores residuals and decides when to alarm. */
final class Detector {
  private static final int WARM_UP = 32;
  private static final int MEMORY = 256;
  private static final int HOLD_OFF = 50;

  private final double threshold;
  private double scale;
  private int count;
  private int hold;
  private double score;

  Detector(double sensitivity) {
    threshold = 6 / sensitivity;
  }

  /** Takes one sample's outcome and says whether an unusual episode starts with it. */
  boolean update(double value, double residual) {
    double size = Math.abs(residual);
    boolean warm = count >= WARM_UP;
    double deviation = Math.max(1.2533 * scale, 1e-4 * Math.abs(value) + 1e-150);
    score = warm ? size / deviation : 0;
    count = Math.min(count + 1, MEMORY);
    scale += ((warm ? Math.min(size, 4 * deviation) : size) - scale) / count;
    boolean alarm = score > threshold && hold == 0;
    hold = score > threshold ? HOLD_OFF : Math.max(hold - 1, 0);
    return alarm;
  }

  /** The score of the latest residual. */
  double score() {
    return score;
  }

  void save(StateWriter out) {
    out.writeDouble(scale);
    out.writeInt(count);
    out.writeInt(hold);
  }

  void load(StateReader in) {
    scale = in.readDouble();
    count = in.readInt();
    hold = in.readInt();
  }
}
