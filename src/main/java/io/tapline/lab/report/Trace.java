package io.tapline.lab.report;

import io.tapline.channel.Block;
import io.tapline.channel.BlockResult;
import io.tapline.channel.Event;
import io.tapline.channel.Result;
import io.tapline.channel.Timed;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.Map;

/** What a report keeps of one channel: totals, a thinned series, and the latest samples in full. */
final class Trace {
  /** About as many samples as a narrow plot can show one by one. */
  private static final int CLOSE_UP = 64;

  final ThinnedSeries thinned;
  final Map<Event, Long> events = new EnumMap<>(Event.class);
  String note = "";
  long firstN;
  long samples;
  long alarms;

  private final double[] latestValues;
  private final double[] latestPredictions;
  private final double[] latestLower;
  private final double[] latestUpper;
  private long compared;
  private double squaredResiduals;
  private double squaredChanges;
  private double lastValue;

  Trace(int stretches) {
    thinned = new ThinnedSeries(stretches);
    latestValues = new double[Math.min(CLOSE_UP, stretches)];
    latestPredictions = new double[latestValues.length];
    latestLower = new double[latestValues.length];
    latestUpper = new double[latestValues.length];
  }

  void add(Result result) {
    begin(result.n(), result.event());
    add(millis(result.time()), result.value(), result.residual(), result.mse(), result.alarm());
    thinned.addRange(result.lower(), result.upper());
    int slot = (int) ((samples - 1) % latestValues.length);
    latestLower[slot] = result.lower();
    latestUpper[slot] = result.upper();
  }

  void add(BlockResult result) {
    begin(result.n(), result.event());
    Block block = result.block();
    double interval = block.rate() > 0 ? 1000 / block.rate() : 0;
    int last = block.values().length - 1;
    for (int i = 0; i <= last; i++) {
      add(
          millis(block.time()) + i * interval,
          block.values()[i],
          result.residuals()[i],
          i == last ? result.mse() : Double.NaN,
          Arrays.binarySearch(result.alarms(), i) >= 0);
    }
  }

  private void add(double time, double value, double residual, double mse, boolean alarm) {
    thinned.add(time, value, residual, mse, alarm);
    if (samples > 0 && !Double.isNaN(residual)) {
      compared++;
      squaredResiduals += residual * residual;
      squaredChanges += (value - lastValue) * (value - lastValue);
    }
    int slot = (int) (samples++ % latestValues.length);
    latestValues[slot] = value;
    latestPredictions[slot] = value - residual;
    latestLower[slot] = Double.NaN;
    latestUpper[slot] = Double.NaN;
    lastValue = value;
    alarms += alarm ? 1 : 0;
  }

  void limitTo(int stretches) {
    thinned.limitTo(stretches);
  }

  /** Over every sample but the first; NaN if there is none. */
  double mse() {
    return squaredResiduals / compared;
  }

  /** What repeating the last value gives on the same samples. */
  double lastValueMse() {
    return squaredChanges / compared;
  }

  double[] latestValues() {
    return oldestFirst(latestValues);
  }

  double[] latestPredictions() {
    return oldestFirst(latestPredictions);
  }

  double[] latestLower() {
    return oldestFirst(latestLower);
  }

  double[] latestUpper() {
    return oldestFirst(latestUpper);
  }

  private double[] oldestFirst(double[] ring) {
    double[] ordered = new double[(int) Math.min(samples, ring.length)];
    Arrays.setAll(ordered, i -> ring[(int) ((samples - ordered.length + i) % ring.length)]);
    return ordered;
  }

  private void begin(long n, Event event) {
    if (samples == 0) {
      firstN = n;
    }
    if (event != Event.NONE) {
      events.merge(event, 1L, Long::sum);
    }
  }

  private static double millis(long time) {
    return time == Timed.NO_TIME ? Double.NaN : (double) time;
  }
}
