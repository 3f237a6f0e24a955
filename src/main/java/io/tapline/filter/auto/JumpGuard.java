package io.tapline.filter.auto;

import io.tapline.filter.Filter;
import io.tapline.filter.Shape;
import io.tapline.filter.Step;
import io.tapline.state.SavedSections;
import io.tapline.state.StateReader;
import io.tapline.state.StateSection;
import io.tapline.state.StateWriter;
import java.util.Arrays;

/**
 * Keeps huge spikes and steps from a filter, whose scales and means would take thousands of samples
 * to get over them.
 *
 * <p>A value that jumps far beyond every recent change is held back, and the filter takes its own
 * prediction in its place. If the signal comes back, that was a spike. If it stays, that was a
 * step, and from then on the filter sees the signal less the step. If it keeps jumping, it has
 * become wilder, and the filter sees it as it is. So it does a step in a channel with an x.
 * Residuals are always those of the true values.
 */
final class JumpGuard implements Filter {
  /** A jump is this many times the peak change: nearly 20 standard deviations of white noise. */
  private static final double JUMP_RATIO = 4;

  /** An x may well be the cause of a large jump, and the filter must see both to learn that. */
  private static final double JUMP_RATIO_BESIDE_X = 1000;

  private static final double PEAK_DECAY = 0.999;

  /** A jump that the filter might learn to foresee raises the peak, until such jumps get in. */
  private static final double PEAK_GROWTH = 2;

  /** How many samples it takes to know the peak change. */
  private static final int WARM_UP = 16;

  private static final int MAX_HELD = 3;

  /** The share of the latest jump in {@link #persistence}. */
  private static final double PERSISTENCE_SHARE = 0.5;

  /** Fewer than four digits are left of a change that is this much smaller than an offset. */
  private static final double SWAMPED = 1e-12;

  /** A peak that is this many times the latest changes stems from an upset that is over. */
  private static final double STALE_PEAK = 1e6;

  private final ExpertMix filter;
  private final int taps;
  private final boolean hasX;
  private final boolean ownPast;

  /** The value that the filter sees as {@link #innerAnchor}. One offset would lose precision. */
  private double outerAnchor;

  private double innerAnchor;

  /** The latest true value, and the latest that the filter saw, in its terms. */
  private double last;

  private double lastSeen;
  private double peak;
  private int changes;
  private int held;

  /** For how many more samples the latest jump would be in the filter's delay line. */
  private int inReach;

  /** How much of a jump has been left one sample later, from 0 for spikes to 1 for steps. */
  private double persistence = 0.5;

  /** The filter's latest prediction, in its terms. */
  private double expected;

  JumpGuard(ExpertMix filter, int taps, Shape shape, boolean ownPast) {
    this.taps = taps;
    this.filter = filter;
    this.ownPast = ownPast;
    hasX = shape.width() > 0;
  }

  /** Lowers a peak so far above the latest changes that it would let the next jump in. */
  void forgetPeakAbove(double change) {
    peak = peak > STALE_PEAK * change ? change : peak;
  }

  /** The size of the changes that the filter is scaled to. */
  double changeScale() {
    return filter.changeScale();
  }

  /** Whether a change would be lost in rounding, beside the offset of earlier steps. */
  boolean swamps(double change) {
    return change < SWAMPED * Math.abs(innerAnchor - outerAnchor);
  }

  double last() {
    return last;
  }

  @Override
  public double predict(Step step) {
    expected = filter.predict(step);
    double prediction = expected - innerAnchor + outerAnchor;
    return held == 0 || !ownPast
        ? prediction
        : prediction + (held == 1 ? persistence : 1) * heldJump();
  }

  @Override
  public void learn(double value) {
    if (admit(value)) {
      filter.learn(lastSeen);
    } else {
      filter.observe(lastSeen);
    }
  }

  @Override
  public void observe(double value) {
    admit(value);
    filter.observe(lastSeen);
  }

  @Override
  public void skip(Step step) {
    expected = filter.predict(step);
    if (!Double.isNaN(expected)) {
      // A jump that is held back stays as large.
      last += expected - lastSeen;
      lastSeen = expected;
      filter.observe(expected);
    }
  }

  @Override
  public double[] weights() {
    return filter.weights();
  }

  @Override
  public double intercept() {
    double carriedByWeights = hasX ? 0 : Arrays.stream(weights()).sum();
    return filter.intercept() + (1 - carriedByWeights) * (outerAnchor - innerAnchor);
  }

  @Override
  public void save(StateWriter out) {
    StateSection.JUMP_GUARD.write(out, this::write);
    filter.save(out);
  }

  @Override
  public void load(SavedSections saved) {
    saved.read(StateSection.JUMP_GUARD, this::read);
    filter.load(saved);
  }

  private void write(StateWriter out) {
    out.writeDouble(outerAnchor);
    out.writeDouble(innerAnchor);
    out.writeDouble(last);
    out.writeDouble(lastSeen);
    out.writeDouble(peak);
    out.writeDouble(persistence);
    out.writeByte(changes);
    out.writeByte(held);
    out.writeInt(inReach);
  }

  private void read(StateReader in) {
    outerAnchor = in.readDouble();
    innerAnchor = in.readDouble();
    last = in.readDouble();
    lastSeen = in.readDouble();
    peak = in.readDouble();
    persistence = in.readDouble();
    changes = in.readByte();
    held = in.readByte();
    inReach = in.readInt();
  }

  /** Sets {@link #lastSeen} to what the filter is to see, and says whether that is the value. */
  private boolean admit(double value) {
    double seen = toInner(value);
    double change = Double.isNaN(expected) ? 0 : Math.abs(seen - lastSeen);
    double ratio = hasX ? JUMP_RATIO_BESIDE_X : JUMP_RATIO;
    double limit = ratio * peak;
    boolean jump = changes == WARM_UP && change > limit && Math.abs(seen - expected) > limit;
    if (held == 1 && heldJump() != 0) {
      double left = Math.max(0, Math.min(1, (seen - expected) / heldJump()));
      persistence += PERSISTENCE_SHARE * (left - persistence);
    }
    boolean step = jump && held > 0 && !hasX && Math.abs(value - last) <= limit;
    last = value;
    if (step) {
      outerAnchor = value;
      innerAnchor = expected;
      held = 0;
    } else if (jump && held < MAX_HELD) {
      if (inReach > 0 || hasX) {
        peak = PEAK_GROWTH * (peak > 0 ? peak : change / ratio);
      }
      inReach = taps;
      held++;
    } else {
      trackPeak(change);
      inReach = Math.max(inReach - 1, 0);
      held = 0;
      lastSeen = seen;
      return true;
    }
    lastSeen = expected;
    return false;
  }

  private void trackPeak(double change) {
    if (change > 0) {
      peak = change > PEAK_DECAY * peak ? change : PEAK_DECAY * peak;
    }
    if (changes < WARM_UP && !Double.isNaN(expected)) {
      changes++;
    }
  }

  private double heldJump() {
    return toInner(last) - lastSeen;
  }

  private double toInner(double value) {
    return value - outerAnchor + innerAnchor;
  }
}
