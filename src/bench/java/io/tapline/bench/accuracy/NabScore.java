package io.tapline.bench.accuracy;

import java.io.IOException;
import java.nio.file.Path;

/**
 * The Numenta Anomaly Benchmark's own measure, with its standard profile. The first alarm in a
 * window earns up to 1, the more the earlier. A missed window costs 1, and a false alarm 0.11.
 */
final class NabScore {
  private static final double FALSE_ALARM_COST = 0.11;

  private int windows;

  /** Above the score of a detector that never alarms. */
  private double gain;

  private NabScore() {}

  /** From 0 for no alarms to 100, for the files of a folder whose labels are NAB's windows. */
  static double of(Path folder) throws IOException {
    NabScore score = new NabScore();
    for (LabelledFile file : LabelledFile.readAll(folder)) {
      score.add(file.labels, new ChannelRun(file.column(0)).alarms);
    }
    return 100 * score.gain / (2 * score.windows);
  }

  private void add(int[] labels, boolean[] alarms) {
    int width = 0;
    int last = -1;
    boolean found = false;
    for (int row = 0; row < labels.length; row++) {
      if (labels[row] == AlarmScore.FAULT && row > last) {
        last = row;
        while (last + 1 < labels.length && labels[last + 1] == AlarmScore.FAULT) {
          last++;
        }
        width = last - row + 1;
        found = false;
        windows++;
      }
      if (!alarms[row] || labels[row] == AlarmScore.LEAD_IN) {
        continue;
      }
      if (row > last) {
        gain += FALSE_ALARM_COST * (last < 0 ? -1 : worth((row - last) / (width - 1.0)));
      } else if (!found) {
        gain += 1 + worth((row - last - 1.0) / width) / worth(-1);
        found = true;
      }
    }
  }

  /** Of an alarm so many widths after a window's end. */
  private static double worth(double position) {
    return position > 3 ? -1 : 2 / (1 + Math.exp(5 * position)) - 1;
  }
}
