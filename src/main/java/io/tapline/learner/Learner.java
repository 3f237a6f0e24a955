package io.tapline.learner;

import io.tapline.alarm.Detector;
import io.tapline.filter.Filter;
import io.tapline.filter.FilterSpec;
import io.tapline.filter.Shape;
import io.tapline.filter.Step;
import io.tapline.filter.auto.ExpertMix;
import io.tapline.filter.fixed.FixedStep;
import io.tapline.forecast.Outlook;
import io.tapline.mse.MsePageStore;
import io.tapline.mse.RollingMse;
import io.tapline.range.ExpectedRange;
import io.tapline.state.SavedSections;
import io.tapline.state.StateReader;
import io.tapline.state.StateSection;
import io.tapline.state.StateWriter;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** All that a channel has learned, and forgets at a reset: filter, seasons, MSE and alarms. */
public final class Learner {
  /** A prediction this many times anything the channel has been given is a runaway. */
  private static final double RUNAWAY_RATIO = 1e6;

  /** That many times the largest value keeps squared residuals, and their sums, finite. */
  private static final double MAX_PREDICTION = RUNAWAY_RATIO * 1e100;

  /** After so many equal values, a sensor is stuck rather than calm. */
  private static final int STUCK = 64;

  /** A Gaussian's mean size over its standard deviation. */
  private static final double SIZE_PER_DEVIATION = 0.8;

  public final Shape shape;
  public final Detector detector;
  public final RollingMse mse;
  public final ExpectedRange range;

  /** Whether the user has been told which setting to change. */
  public boolean advised;

  private final FilterSpec spec;
  private final boolean mayRunAway;
  private final @Nullable Foresight foresight;
  private Filter filter;

  /** Another shape than the learned one, and how many inputs in a row have had it. */
  private Shape newShape = Shape.OWN_PAST;

  private int newShapeRun;

  /** The largest size of any value or x so far. */
  private double peak;

  private double last = Double.NaN;
  private int equalValues;

  // Of the latest sample.
  private double prediction;

  public Learner(LearnerSpec model, Shape shape, MsePageStore pages) {
    this.shape = shape;
    spec = model.filter();
    detector = new Detector(model.sensitivity());
    filter = newFilter(spec, shape);
    mse = new RollingMse(model.mseWindow(), pages);
    range = new ExpectedRange(model.coverage());
    foresight = Foresight.of(model, shape);
    mayRunAway = !spec.selfTuning();
  }

  /** A filter that has seen nothing. */
  public static Filter newFilter(FilterSpec spec, Shape shape) {
    return spec instanceof FilterSpec.Fixed fixed
        ? FixedStep.create(fixed, shape)
        : ExpertMix.create((FilterSpec.SelfTuning) spec, shape);
  }

  /** Has the filter predict a value, and says whether the prediction can be used. */
  public boolean predict(double value, Step step) {
    prediction = filter.predict(step);
    if (!mayRunAway) {
      return true;
    }
    widenPeak(value);
    for (int i = 0; i < shape.width(); i++) {
      widenPeak(step.x[step.from() + i]);
    }
    // Tiny signals get the room of unit ones, so that noise after silence is no runaway.
    return Math.abs(prediction) <= RUNAWAY_RATIO * (peak + 1);
  }

  /** Replaces a filter that ran away, and predicts again. */
  public void restartFilter(Step step) {
    filter = newFilter(spec, shape);
    prediction = Math.max(-MAX_PREDICTION, Math.min(MAX_PREDICTION, filter.predict(step)));
  }

  /**
   * Completes the prediction just made, scores its value and, unless frozen, adapts to that.
   *
   * @param ranged false in a block, whose result has no range
   */
  public void take(double value, Step step, boolean frozen, boolean ranged) {
    // Even a frozen self-tuning filter needs one value to start from.
    boolean first = Double.isNaN(prediction);
    if (frozen && !first) {
      filter.observe(value);
    } else {
      filter.learn(value);
    }
    equalValues = value == last ? Math.min(equalValues + 1, STUCK) : 0;
    boolean moving = equalValues < STUCK;
    double widening = 1;
    if (foresight != null) {
      prediction = foresight.predict(step.time(), prediction, last);
      widening = foresight.widening();
      foresight.inform(detector);
      foresight.learn(value, moving, frozen);
    }
    last = value;
    if (ranged) {
      expect(widening);
    }
    if (!first) {
      if (ranged) {
        range.learn(value, moving);
      }
      mse.add(value - prediction);
      detector.update(value, value - prediction, step.time(), frozen);
    }
  }

  public double prediction() {
    return prediction;
  }

  public Filter filter() {
    return filter;
  }

  /** The filter's intercept. It is taken from a copy, since finding it makes a prediction. */
  public double intercept() {
    StateWriter saved = new StateWriter();
    filter.save(saved);
    Filter copy = newFilter(spec, shape);
    copy.load(new SavedSections(new StateReader(saved.take())));
    return copy.intercept();
  }

  /** Notes an input's shape, and gives how many in a row have had it; 0 for the learned one. */
  public int countShape(Shape given) {
    if (given.code() == shape.code()) {
      newShapeRun = 0;
    } else {
      newShapeRun = given.equals(newShape) ? newShapeRun + 1 : 1;
      newShape = given;
    }
    return newShapeRun;
  }

  /** The time of the latest sample that was not late, if it keeps track of that. */
  public long latest() {
    return foresight == null ? Step.NO_TIME : foresight.latest();
  }

  /** Empty if there is no horizon, or if the samples have yet to show their step. */
  public Optional<Outlook> forecast() {
    return foresight == null ? Optional.empty() : foresight.forecast();
  }

  /** About how many more bytes it may come to save, besides those of the MSE window. */
  public int roomToGrow() {
    return foresight == null ? 0 : foresight.roomToGrow();
  }

  /** Writes all but the MSE window. */
  public void save(StateWriter out) {
    StateSection.LEARNER.write(out, this::write);
    detector.save(out);
    StateSection.RANGE.write(out, this::writeRange);
    filter.save(out);
    if (foresight != null) {
      foresight.save(out);
    }
  }

  /** Takes up all but the MSE window, from a learner that this one continues. */
  public void load(SavedSections saved, FilterSpec before) {
    saved.read(StateSection.LEARNER, this::read);
    // With or without the channel's own past, residuals are of another kind, and would alarm.
    if (before.usesOwnPast(shape) == spec.usesOwnPast(shape)) {
      detector.load(saved);
    }
    saved.read(StateSection.RANGE, this::readRange);
    filter.load(saved);
    if (foresight != null) {
      foresight.load(saved);
    }
  }

  public static Shape shapeIn(SavedSections saved) {
    return Shape.ofCode(saved.peek(StateSection.LEARNER).readInt());
  }

  private void expect(double widening) {
    if (range.isBlank()) {
      // State of format 1 or 2 has no range, nor has a channel that has had only blocks.
      range.assume(SIZE_PER_DEVIATION * Math.sqrt(mse.mean()));
    }
    range.expect(prediction, widening);
  }

  private void write(StateWriter out) {
    out.writeInt(shape.code());
    out.writeInt(newShape.code());
    out.writeByte(newShapeRun);
    out.writeBoolean(advised);
    out.writeDouble(peak);
  }

  private void read(StateReader in) {
    in.readInt();
    newShape = Shape.ofCode(in.readInt());
    newShapeRun = in.readByte();
    advised = in.readBoolean();
    peak = in.readDouble();
  }

  private void writeRange(StateWriter out) {
    out.writeDouble(last);
    out.writeByte(equalValues);
    range.save(out);
  }

  private void readRange(StateReader in) {
    last = in.readDouble();
    equalValues = in.readByte();
    range.load(in);
  }

  private void widenPeak(double number) {
    if (Math.abs(number) > peak) {
      peak = Math.abs(number);
    }
  }
}
