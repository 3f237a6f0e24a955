package io.tapline.filter.auto;

import io.tapline.filter.Filter;
import io.tapline.filter.Step;
import io.tapline.state.SavedSections;
import io.tapline.state.StateReader;
import io.tapline.state.StateSection;
import io.tapline.state.StateWriter;
import java.util.function.Supplier;

/**
 * Bounds the recovery from any upset, by comparing a filter with repeating the last value. The last
 * value stands in for a filter that has fallen behind it. A filter that is lost, or scaled to a
 * signal that is gone, is replaced.
 */
final class Watchdog implements Filter {
  /** The filter is judged after so many samples. */
  private static final int WINDOW = 20;

  /** It is behind, and lost, if its squared errors are so many times the squared changes. */
  private static final double BEHIND = 2.5;

  private static final double LOST = 25;

  /** It is back once the next window's are less, as at a spike, which the last value repeats. */
  private static final double STILL_BEHIND = 1.5;

  /** What x does not explain may be smooth, and so far larger than its changes. */
  private static final double LOST_WITHOUT_OWN_PAST = 1e7;

  /** It would take thousands of samples to get used to changes that are this much smaller. */
  private static final double FAR_QUIETER = 3e-3;

  /** It is replaced after so many windows in a row. No pause between bursts is that long. */
  private static final int WINDOWS_LOST = 10;

  private static final int WINDOWS_FAR_QUIETER = 50;

  private final Supplier<JumpGuard> filters;
  private final boolean ownPast;
  private JumpGuard filter;
  private double prediction;

  // Of the present window.
  private int samples;
  private double squaredErrors;
  private double squaredChanges;

  private boolean behind;
  private int lost;
  private int farQuieter;

  Watchdog(Supplier<JumpGuard> filters, boolean ownPast) {
    this.filters = filters;
    this.ownPast = ownPast;
    filter = filters.get();
  }

  @Override
  public double predict(Step step) {
    if (samples == WINDOW) {
      judge(step);
    }
    prediction = filter.predict(step);
    return behind && squaredErrors >= STILL_BEHIND * squaredChanges ? filter.last() : prediction;
  }

  @Override
  public void learn(double value) {
    if (!Double.isNaN(prediction)) {
      squaredErrors += (value - prediction) * (value - prediction);
      squaredChanges += (value - filter.last()) * (value - filter.last());
      samples++;
    }
    filter.learn(value);
  }

  @Override
  public void observe(double value) {
    // A frozen filter is never judged, and must show its own errors.
    behind = false;
    filter.observe(value);
  }

  @Override
  public void skip(Step step) {
    filter.skip(step);
  }

  @Override
  public double[] weights() {
    return filter.weights();
  }

  @Override
  public double intercept() {
    return filter.intercept();
  }

  @Override
  public void save(StateWriter out) {
    StateSection.WATCHDOG.write(out, this::write);
    filter.save(out);
  }

  @Override
  public void load(SavedSections saved) {
    saved.read(StateSection.WATCHDOG, this::read);
    filter.load(saved);
  }

  private void judge(Step step) {
    behind = ownPast && squaredErrors > BEHIND * squaredChanges;
    // A signal that stands still says nothing of the filter's scales.
    if (squaredChanges > 0) {
      double change = Math.sqrt(squaredChanges);
      boolean isLost = squaredErrors > (ownPast ? LOST : LOST_WITHOUT_OWN_PAST) * squaredChanges;
      lost = filter.swamps(change) ? WINDOWS_LOST : isLost ? lost + 1 : 0;
      farQuieter = change < FAR_QUIETER * filter.changeScale() ? farQuieter + 1 : 0;
      filter.forgetPeakAbove(change);
    }
    if (lost >= WINDOWS_LOST || farQuieter >= WINDOWS_FAR_QUIETER) {
      replace(step);
    }
    samples = 0;
    squaredErrors = 0;
    squaredChanges = 0;
  }

  /** The new filter starts from the last value, with the present x for want of the last. */
  private void replace(Step step) {
    double last = filter.last();
    filter = filters.get();
    filter.predict(step);
    filter.observe(last);
    lost = 0;
    farQuieter = 0;
  }

  private void write(StateWriter out) {
    out.writeByte(samples);
    out.writeDouble(squaredErrors);
    out.writeDouble(squaredChanges);
    out.writeBoolean(behind);
    out.writeByte(lost);
    out.writeByte(farQuieter);
  }

  private void read(StateReader in) {
    samples = in.readByte();
    squaredErrors = in.readDouble();
    squaredChanges = in.readDouble();
    behind = in.readBoolean();
    lost = in.readByte();
    farQuieter = in.readByte();
  }
}
