package io.tapline.bench.accuracy;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.Set;
import java.util.stream.IntStream;

/**
 * Plants faults, one at a time, in real series on which no constant of the detector was chosen.
 * Sizes are in standard deviations of the series.
 */
final class PlantedFaults {
  /** The others have files in common with the labelled sets. */
  private static final Set<String> UNSEEN =
      Set.of("air_italy", "cycles", "demand", "office", "outdoors");

  private static final int LEAD_IN = 1500;
  private static final int LENGTH = 100;

  private enum Fault {
    SPIKE,
    SHIFT,
    NOISIER,
    STUCK;

    /** What is read so many samples after its start, instead of the value. */
    double read(int since, double value, double first, double deviation, Random random) {
      return switch (this) {
        case SPIKE -> since == 0 ? value + 6 * deviation : value;
        case SHIFT -> value + 3 * deviation;
        case NOISIER -> value + deviation * random.nextGaussian();
        case STUCK -> first;
      };
    }
  }

  private PlantedFaults() {}

  static void print(Path data) throws IOException {
    List<TimedSeries> all =
        SeasonAccuracy.read(data).stream()
            .filter(series -> UNSEEN.contains(series.group()) && series.size() > 2 * LEAD_IN)
            .toList();
    System.out.println("Faults planted in " + all.size() + " other real series");
    Random random = new Random(1);
    for (Fault fault : Fault.values()) {
      long found = all.stream().filter(series -> isFound(fault, series, random)).count();
      System.out.printf("  %-16s %d found%n", fault.name().toLowerCase(Locale.ROOT), found);
    }
    long alarms = 0;
    long samples = 0;
    for (TimedSeries series : all) {
      boolean[] raised = new ChannelRun(series.values(), row -> series.times()[row]).alarms;
      alarms += IntStream.range(LEAD_IN, raised.length).filter(row -> raised[row]).count();
      samples += raised.length - LEAD_IN;
    }
    System.out.printf("  %-16s %.1f alarms in 10,000%n", "as they are", 1e4 * alarms / samples);
  }

  private static boolean isFound(Fault fault, TimedSeries series, Random random) {
    double mean = Arrays.stream(series.values()).average().orElseThrow();
    double deviation =
        Math.sqrt(
            Arrays.stream(series.values()).map(v -> (v - mean) * (v - mean)).sum() / series.size());
    int from = random.nextInt(LEAD_IN, series.size() - LENGTH);
    double[] values = Arrays.copyOf(series.values(), from + (fault == Fault.SPIKE ? 1 : LENGTH));
    for (int row = from; row < values.length; row++) {
      values[row] = fault.read(row - from, values[row], series.values()[from], deviation, random);
    }
    boolean[] alarms = new ChannelRun(values, row -> series.times()[row]).alarms;
    return IntStream.range(from, values.length).anyMatch(row -> alarms[row]);
  }
}
