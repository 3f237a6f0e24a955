package io.tapline.filter.fixed;

import io.tapline.state.StateReader;
import io.tapline.state.StateWriter;
import java.util.Arrays;

/**
 * Sees a runaway long before it nears overflow, and so also one that would die down again, as in a
 * loud syllable. The sign is a prediction far beyond every value so far, which neither an unusual
 * input nor the starting weights explain.
 *
 * <p>A prediction is judged once its value is known, since it may have foretold a real jump. Only a
 * filter that has just strayed is stopped before its prediction is used.
 */
final class RunawayGuard {
  /** Healthy filters overshoot a step by a few times at most. */
  private static final double RATIO = 10;

  /** A filter that overshoots every value by so much is in no state to foretell a jump. */
  private static final double STRAY_RATIO = 2;

  /** An ordinary input's peaks are about this many times its sustained level. */
  private static final double CREST = 2;

  /** What one calm sample leaves of {@link #excused}. */
  private static final double FADE = 0.999;

  /** The input's level is read once in so many steps, which makes its cost slight. */
  private static final int STEPS_BETWEEN_READINGS = 8;

  private final DelayLine taps;
  private final SustainedLevel inputLevel = new SustainedLevel();

  /** The sum of the sizes of the weights that the filter had when the guard began. */
  private double startNorm;

  private double peakValue;

  /** The size of recent predictions that had a reason, since a spike upsets the weights too. */
  private double excused;

  private boolean strayed;
  private boolean tripped;

  RunawayGuard(DelayLine taps) {
    this.taps = taps;
  }

  /** Takes weights that the filter did not learn under this guard as meant. */
  void trust(double[] weights) {
    startNorm = Arrays.stream(weights).map(Math::abs).sum();
  }

  /** Whether the filter has run away, given its prediction from the present taps. */
  boolean stops(double prediction) {
    return tripped || (strayed && isBeyond(Math.abs(prediction), explained(1)));
  }

  /** Takes a value that the filter does not learn. */
  void note(double value) {
    strayed = false;
    if (Math.abs(value) > peakValue) {
      peakValue = Math.abs(value);
    }
  }

  /** Takes a value that the filter has just learned, while the taps are still those it weighed. */
  void judge(double value, double prediction, FixedStep filter) {
    note(value);
    double size = Math.abs(prediction);
    if (size > STRAY_RATIO * peakValue) {
      double novelty = filter.novelty();
      double explained = explained(novelty);
      strayed = size > STRAY_RATIO * peakValue * novelty;
      tripped = isBeyond(size, explained);
      excused = Math.max(excused, Math.min(size, explained));
    } else if (excused > 0) {
      excused = excused > peakValue ? FADE * excused : 0;
    }
    if (filter.steps % STEPS_BETWEEN_READINGS == 0) {
      inputLevel.add(taps.largestOfLatest(STEPS_BETWEEN_READINGS));
    }
  }

  private boolean isBeyond(double size, double explained) {
    return size > RATIO * Math.max(explained, excused);
  }

  /** How large a prediction the present taps give reason for. */
  private double explained(double novelty) {
    double level = inputLevel.get();
    if (level == 0) {
      return Double.POSITIVE_INFINITY;
    }
    double input = taps.largestSize();
    double surge = Math.max(1, input / (CREST * level));
    return Math.max(startNorm * input, peakValue * Math.max(surge, novelty));
  }

  void save(StateWriter out) {
    inputLevel.save(out);
    out.writeDouble(startNorm);
    out.writeDouble(peakValue);
    out.writeDouble(excused);
    out.writeBoolean(strayed);
    out.writeBoolean(tripped);
  }

  void load(StateReader in) {
    inputLevel.load(in);
    startNorm = in.readDouble();
    peakValue = in.readDouble();
    excused = in.readDouble();
    strayed = in.readBoolean();
    tripped = in.readBoolean();
  }
}
