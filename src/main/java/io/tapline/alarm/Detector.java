package io.tapline.alarm;

import io.tapline.kernel.RobustScale;
import io.tapline.state.StateReader;
import io.tapline.state.StateWriter;

/**
 * Scores residuals and decides when to alarm.
 *
 * <p>Real signals are far from Gaussian, so no fixed number of deviations suits them all. Instead,
 * five statistics are each compared with their own slowly shrinking {@link UsualRange}. A sample is
 * unusual when one of them leaves it by a margin: a part of its width, which suits rough signals,
 * plus some deviations of the residual, which keeps plain noise quiet. The constants were chosen on
 * the Numenta Anomaly Benchmark.
 */
public final class Detector {
  private static final int SCORE_WARM_UP = 32;
  private static final int ALARM_WARM_UP = 64;

  /** The range of scores starts as high as a few thousand Gaussian samples would take it. */
  private static final double GAUSSIAN_PEAK = 4;

  /** An episode is over after this many usual samples in a row. */
  private static final int EPISODE_GAP = 64;

  /** How many samples the averages cover. */
  private static final double NOISE_SPAN = 64;

  private static final double SHORT_SPAN = 12;
  private static final double LONG_SPAN = 128;

  /** The part of a range's width in its margin. */
  private static final double WIDTH_MARGIN = 0.08;

  // The deviations in each statistic's margin: 1 to 2 of its own, in Gaussian noise.
  private static final double SCORE_MARGIN = 1.5;
  private static final double NOISE_MARGIN = 0.1;
  private static final double VALUE_MARGIN = 1.4;
  private static final double SHORT_MARGIN = 0.42;
  private static final double LONG_MARGIN = 0.1;

  /** A Gaussian's standard deviation over its mean size. */
  private static final double DEVIATION_PER_SPREAD = 1.25;

  /** A change of a step or two in the last digit is never unusual. */
  private static final double RESOLUTION_MARGIN = 1.5;

  /** An average creeps, so its range must lag, or it would never be left by much. */
  private static final double AVERAGE_FOLLOWS = 0.035;

  /** It does not lag for this long after the start or an episode, while averages catch up. */
  private static final int SETTLING = 200;

  /** Ranges shrink by a factor of e in this many samples, and do so every so often. */
  private static final double MEMORY = 8000;

  private static final int SHRINK_INTERVAL = 32;

  private final double sensitivity;
  private final ResidualScale deviation = new ResidualScale();
  private final UsualRange scores = new UsualRange();
  private final UsualRange noises = new UsualRange();
  private final UsualRange values = new UsualRange();
  private final UsualRange shortMeans = new UsualRange();
  private final UsualRange longMeans = new UsualRange();
  private final UsualRange[] ranges = {scores, noises, values, shortMeans, longMeans};

  private long count;

  /** The count at which the present episode ends. */
  private long episodeEnd;

  /** The mean size of the latest residuals. */
  private double noise;

  /** The mean distance of the value from its short average. */
  private double spread;

  private double shortMean;
  private double longMean;

  // Of the latest sample.
  private double score;
  private boolean alarm;

  public Detector(double sensitivity) {
    this.sensitivity = sensitivity;
  }

  /** Takes one sample's outcome and says whether an unusual episode starts with it. */
  public boolean update(double value, double residual) {
    double size = Math.abs(residual);
    double unit = deviation.get();
    boolean scoring = ++count > SCORE_WARM_UP;
    score = scoring ? size / unit : 0;
    alarm = false;
    if (count <= ALARM_WARM_UP) {
      warmUp(value, size);
    } else {
      watch(value, size, unit);
    }
    deviation.add(value, size, scoring);
    return alarm;
  }

  /** The size of the latest residual in deviations of the earlier ones; 0 during warm-up. */
  public double score() {
    return score;
  }

  public void save(StateWriter out) {
    out.writeLong(count);
    out.writeLong(episodeEnd);
    out.writeDouble(noise);
    out.writeDouble(spread);
    out.writeDouble(shortMean);
    out.writeDouble(longMean);
    deviation.save(out);
    for (UsualRange range : ranges) {
      range.save(out);
    }
  }

  public void load(StateReader in) {
    count = in.readLong();
    episodeEnd = in.readLong();
    noise = in.readDouble();
    spread = in.readDouble();
    shortMean = in.readDouble();
    longMean = in.readDouble();
    deviation.load(in);
    for (UsualRange range : ranges) {
      range.load(in);
    }
  }

  private void warmUp(double value, double size) {
    noise += (size - noise) / Math.min((double) count, SHORT_SPAN);
    shortMean += (value - shortMean) / Math.min((double) count, SHORT_SPAN);
    longMean += (value - longMean) / (double) count;
    spread += (Math.abs(value - shortMean) - spread) / (double) count;
    if (count == 1) {
      scores.reset(0, GAUSSIAN_PEAK);
      values.reset(value, value);
      shortMeans.reset(value, value);
    }
    values.widen(value, 1);
    shortMeans.widen(shortMean, 1);
    longMeans.reset(longMean, longMean);
    noises.reset(0, noise);
  }

  private void watch(double value, double size, double unit) {
    // The averages take clamped numbers, so that a spike does not linger in them.
    double tameSize = size;
    if (scores.excludes(score)) {
      judge(scores, score, SCORE_MARGIN, 1);
      tameSize = scores.clamp(score) * unit;
    }
    double tameValue = value;
    if (values.excludes(value)) {
      judge(values, value, slack(VALUE_MARGIN), 1);
      tameValue = values.clamp(value);
    }
    noise += (tameSize - noise) * (1 / NOISE_SPAN);
    shortMean += (tameValue - shortMean) * (1 / SHORT_SPAN);
    longMean += (tameValue - longMean) * (1 / LONG_SPAN);
    spread += (Math.abs(tameValue - shortMean) - spread) * (1 / LONG_SPAN);
    if (noises.excludes(noise)) {
      judgeAverage(noises, noise, NOISE_MARGIN);
    }
    if (shortMeans.excludes(shortMean)) {
      judgeAverage(shortMeans, shortMean, SHORT_MARGIN);
    }
    if (longMeans.excludes(longMean)) {
      judgeAverage(longMeans, longMean, LONG_MARGIN);
    }
    if (count % SHRINK_INTERVAL == 0) {
      fade();
    }
  }

  private double slack(double deviations) {
    // A value that is predicted well still swings by much more than its residual does.
    double unit = Math.max(deviation.get(), DEVIATION_PER_SPREAD * spread);
    return deviations * unit + RESOLUTION_MARGIN * deviation.resolution();
  }

  /**
   * The averages of a signal that wanders by nature would alarm for ever, so they learn caution.
   */
  private void judgeAverage(UsualRange range, double average, double deviations) {
    double follows = count > episodeEnd + SETTLING ? AVERAGE_FOLLOWS : 1;
    if (count <= SETTLING) {
      range.widen(average, 1);
    } else if (judge(range, average, slack(deviations), follows)) {
      range.countAlarm();
    }
  }

  /** Widens a range for a statistic outside it, and says whether an episode starts with that. */
  private boolean judge(UsualRange range, double statistic, double slack, double follows) {
    double margin = (WIDTH_MARGIN * range.width() + slack) * range.caution();
    boolean calm = count > episodeEnd;
    if (sensitivity * range.distanceTo(statistic) <= margin) {
      range.widen(statistic, follows);
      return false;
    }
    if (calm) {
      alarm = true;
      for (UsualRange each : ranges) {
        each.startEpisode();
      }
    }
    episodeEnd = count + EPISODE_GAP;
    range.widenWarily(statistic, margin);
    return calm;
  }

  private void fade() {
    double share = SHRINK_INTERVAL / MEMORY;
    scores.shrink(0, share);
    noises.shrink(0, share);
    values.shrink(share / 2, share / 2);
    shortMeans.shrink(share / 2, share / 2);
    longMeans.shrink(share / 2, share / 2);
    noise = RobustScale.flush(noise);
    spread = RobustScale.flush(spread);
    shortMean = RobustScale.flush(shortMean);
    longMean = RobustScale.flush(longMean);
  }
}
