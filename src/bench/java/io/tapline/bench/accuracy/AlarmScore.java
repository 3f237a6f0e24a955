package io.tapline.bench.accuracy;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;

/**
 * Scores alarms against labels, pooled over the series that it is given.
 *
 * <p>An episode is a run of samples in trouble, with short gaps closed. A fault is found only if an
 * episode starts in or next to it, so staying in trouble earns nothing. A measure that has nothing
 * to count is NaN.
 */
public final class AlarmScore {
  /** The label of a faulty sample. */
  public static final int FAULT = 1;

  public static final int NORMAL = 0;

  /** The label of a sample that the detector is given, but that is not scored. */
  public static final int LEAD_IN = -1;

  /** Runs of trouble at most so many samples apart are one episode. */
  private static final int GAP = 10;

  /** An episode may start so many samples before its fault, or after that has ended. */
  private static final int EARLY = 5;

  private static final int LATE = 10;

  private final List<Integer> delays = new ArrayList<>();
  private final List<Double> averagePrecisions = new ArrayList<>();
  private int faults;
  private int falseAlarms;
  private int repeats;
  private long normalSamples;
  private long normalInTrouble;
  private long faultySamples;
  private long faultyInTrouble;

  /** The samples from one index up to, but without, another. */
  private record Stretch(int from, int to) {}

  /** Takes one series: each sample's label, whether it was in trouble, and its severity. */
  public AlarmScore add(int[] labels, boolean[] inTrouble, double[] severities) {
    if (inTrouble.length != labels.length || severities.length != labels.length) {
      throw new IllegalArgumentException("there must be one result for each label");
    }
    countEpisodes(labels, inTrouble);
    long faultyBefore = faultySamples;
    long normalBefore = normalSamples;
    for (int i = 0; i < labels.length; i++) {
      if (labels[i] == FAULT) {
        faultySamples++;
        faultyInTrouble += inTrouble[i] ? 1 : 0;
      } else if (labels[i] == NORMAL) {
        normalSamples++;
        normalInTrouble += inTrouble[i] ? 1 : 0;
      }
    }
    if (faultySamples > faultyBefore && normalSamples > normalBefore) {
      averagePrecisions.add(averagePrecision(labels, severities));
    }
    return this;
  }

  public int faults() {
    return faults;
  }

  public int found() {
    return delays.size();
  }

  /** The episodes that started outside every fault. */
  public int falseAlarms() {
    return falseAlarms;
  }

  /** The harmonic mean of the share of faults found and the share of alarms that were right. */
  public double eventF1() {
    return 2.0 * found() / (faults + found() + falseAlarms);
  }

  /** False alarms for 10,000 normal samples. */
  public double falseAlarmRate() {
    return 1e4 * falseAlarms / (double) normalSamples;
  }

  /** Further episodes for each fault that was found. */
  public double repeats() {
    return (double) repeats / found();
  }

  /** The median number of samples from a found fault's start to its first episode. */
  public double delay() {
    int[] sorted = delays.stream().mapToInt(delay -> delay).sorted().toArray();
    int count = sorted.length;
    return count == 0 ? Double.NaN : (sorted[(count - 1) / 2] + sorted[count / 2]) / 2.0;
  }

  /** F1 sample by sample, as SKAB measures it. */
  public double pointF1() {
    return 2.0 * faultyInTrouble / (double) (faultySamples + faultyInTrouble + normalInTrouble);
  }

  /** The share of normal samples that were in trouble. */
  public double normalShareInTrouble() {
    return (double) normalInTrouble / (double) normalSamples;
  }

  /** The share of faulty samples that were in trouble. */
  public double faultyShareInTrouble() {
    return (double) faultyInTrouble / (double) faultySamples;
  }

  /** The area under the severity's curve of precision and recall, as a mean over the series. */
  public double aucPr() {
    return averagePrecisions.stream().mapToDouble(area -> area).average().orElse(Double.NaN);
  }

  private void countEpisodes(int[] labels, boolean[] inTrouble) {
    List<Integer> starts = new ArrayList<>();
    int lastEnd = -GAP - 1;
    for (Stretch run : stretches(labels.length, i -> inTrouble[i] && labels[i] != LEAD_IN)) {
      if (run.from - lastEnd > GAP) {
        starts.add(run.from);
      }
      lastEnd = run.to;
    }
    List<Integer> unexcused = new ArrayList<>(starts);
    for (Stretch fault : stretches(labels.length, i -> labels[i] == FAULT)) {
      List<Integer> inside =
          starts.stream().filter(at -> at >= fault.from - EARLY && at < fault.to + LATE).toList();
      faults++;
      if (!inside.isEmpty()) {
        repeats += inside.size() - 1;
        delays.add(Math.max(0, inside.get(0) - fault.from));
        unexcused.removeAll(inside);
      }
    }
    falseAlarms += unexcused.size();
  }

  private static List<Stretch> stretches(int length, IntPredicate holds) {
    List<Stretch> stretches = new ArrayList<>();
    int from = 0;
    for (int i = 0; i <= length; i++) {
      if (i == length || !holds.test(i)) {
        if (i > from) {
          stretches.add(new Stretch(from, i));
        }
        from = i + 1;
      }
    }
    return stretches;
  }

  /** The mean, over faulty samples, of the precision of alarming at that severity or above. */
  private static double averagePrecision(int[] labels, double[] severities) {
    double[] faulty = sorted(severities, i -> labels[i] == FAULT);
    double[] normal = sorted(severities, i -> labels[i] == NORMAL);
    double sum = 0;
    int faultyBelow = 0;
    int normalBelow = 0;
    for (double severity : faulty) {
      while (faulty[faultyBelow] < severity) {
        faultyBelow++;
      }
      while (normalBelow < normal.length && normal[normalBelow] < severity) {
        normalBelow++;
      }
      double hits = faulty.length - faultyBelow;
      sum += hits / (hits + normal.length - normalBelow);
    }
    return sum / faulty.length;
  }

  private static double[] sorted(double[] numbers, IntPredicate wanted) {
    double[] chosen =
        IntStream.range(0, numbers.length).filter(wanted).mapToDouble(i -> numbers[i]).toArray();
    Arrays.sort(chosen);
    return chosen;
  }
}
