package io.tapline.group;

import io.tapline.state.StateReader;
import io.tapline.state.StateWriter;
import java.util.Arrays;

/** How strong each {@link Sign} must be to count as trouble. A lively group raises its bars. */
final class Bars {
  /** By sign: what Gaussian noise all but never reaches. */
  private static final double[] FLOOR = {6, 4, 5, 7.5};

  /** By sign: a bar rises to so many times a peak. Those of spikes and noise vary most. */
  private static final double[] HEADROOM = {1.8, 1.2, 1.8, 1.2};

  // It rises at most so many times at once.
  private static final double RISE = 1.1;
  private static final double RISE_IF_ACCEPTED = 1.5;

  /** Two peaks within this share of each other are one routine event, such as a pump's start. */
  private static final double SAME = 0.03;

  // Each has a cell for each sign.
  private static final int BAR = 0;
  private static final int PEAK = Sign.COUNT;
  private static final int OLDER_PEAK = 2 * Sign.COUNT;
  private static final int LAST_TROUBLE = 3 * Sign.COUNT;

  private final double[] cells = Arrays.copyOf(FLOOR, 4 * Sign.COUNT);

  /** Above 1 if a sign of this strength is trouble. */
  double score(int sign, double strength) {
    return strength / cells[BAR + sign];
  }

  void notePeaks(double[] strengths) {
    for (int sign = 0; sign < Sign.COUNT; sign++) {
      cells[PEAK + sign] = Math.max(cells[PEAK + sign], strengths[sign]);
    }
  }

  void forgetPeaks() {
    Arrays.fill(cells, PEAK, LAST_TROUBLE, 0);
  }

  /** Rises to the peaks of the block before this one, so that a growing fault outruns it. */
  void endBlock(int frames, double jumpInNoise) {
    for (int sign = 0; sign < Sign.COUNT; sign++) {
      cells[BAR + sign] += (FLOOR[sign] - cells[BAR + sign]) * frames / RunningMoments.MEMORY;
      raise(sign, cells[OLDER_PEAK + sign], RISE);
      cells[OLDER_PEAK + sign] = cells[PEAK + sign];
      cells[PEAK + sign] = 0;
    }
    cells[BAR + Sign.JUMP] = Math.max(cells[BAR + Sign.JUMP], jumpInNoise);
  }

  void endTrouble(boolean accepted) {
    for (int sign = 0; sign < Sign.COUNT; sign++) {
      double peak = cells[PEAK + sign];
      double rise = accepted ? RISE_IF_ACCEPTED : RISE;
      if (!accepted && peak > cells[BAR + sign]) {
        if (Math.abs(peak - cells[LAST_TROUBLE + sign]) < SAME * peak) {
          rise = Double.POSITIVE_INFINITY;
        }
        cells[LAST_TROUBLE + sign] = peak;
      }
      raise(sign, peak, rise);
    }
    forgetPeaks();
  }

  void save(StateWriter out) {
    out.writeDoubles(cells);
  }

  void load(StateReader in) {
    in.readDoubles(cells);
  }

  private void raise(int sign, double peak, double rise) {
    double bar = cells[BAR + sign];
    cells[BAR + sign] = Math.max(bar, Math.min(HEADROOM[sign] * peak, rise * bar));
  }
}
