package io.tapline.channel;

import io.tapline.alarm.Detector;
import io.tapline.filter.Filter;
import io.tapline.filter.FilterSpec;
import io.tapline.filter.Shape;
import io.tapline.filter.Step;
import io.tapline.filter.auto.ExpertMix;
import io.tapline.filter.fixed.FixedStep;
import io.tapline.mse.MsePageStore;
import io.tapline.mse.RollingMse;
import io.tapline.state.SavedSections;
import io.tapline.state.StateReader;
import io.tapline.state.StateSection;
import io.tapline.state.StateWriter;

/** All that a channel has learned, and forgets at a reset: filter, rolling MSE and alarm state. */
final class Learner {
  /** A prediction this many times anything the channel has been given is a runaway. */
  private static final double RUNAWAY_RATIO = 1e6;

  /** Keeps squared residuals, and their sums, finite. */
  private static final double MAX_PREDICTION = RUNAWAY_RATIO * Sample.MAX_SIZE;

  final Shape shape;
  final Detector detector;
  final RollingMse mse;
  Filter filter;

  /** Another shape than the learned one, and how many inputs in a row have had it. */
  Shape newShape = Shape.OWN_PAST;

  int newShapeRun;

  /** Whether the user has been told which setting to change. */
  boolean advised;

  /** Of the latest sample. */
  double prediction;

  boolean alarm;

  private final FilterSpec spec;
  private final boolean mayRunAway;

  /** The largest size of any value or x so far. */
  private double peak;

  Learner(Model model, Shape shape, MsePageStore pages) {
    this.shape = shape;
    spec = model.filter();
    detector = new Detector(model.sensitivity());
    filter = newFilter();
    mse = new RollingMse(model.mseWindow(), pages);
    mayRunAway = !spec.selfTuning();
  }

  /** Predicts a value, and says whether the prediction can be used. */
  boolean predict(double value, Step step) {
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
  void restartFilter(Step step) {
    filter = newFilter();
    prediction = Math.max(-MAX_PREDICTION, Math.min(MAX_PREDICTION, filter.predict(step)));
  }

  /** Scores the value just predicted and, unless frozen, adapts to it. */
  void take(double value, boolean frozen) {
    // Even a frozen self-tuning filter needs one value to start from.
    boolean first = Double.isNaN(prediction);
    if (frozen && !first) {
      filter.observe(value);
    } else {
      filter.learn(value);
    }
    if (!first) {
      mse.add(value - prediction);
      alarm = detector.update(value, value - prediction);
    }
  }

  /** Writes its sections. Unless they are to be whole, the MSE window's other pages stay apart. */
  void save(StateWriter out, boolean whole) {
    StateSection.LEARNER.write(out, this::write);
    StateSection.DETECTOR.write(out, detector::save);
    StateSection.MSE.write(out, section -> mse.save(section, whole));
    filter.save(out);
  }

  /** Takes up all but the MSE window, from a learner that this one continues. */
  void load(SavedSections saved) {
    saved.read(StateSection.LEARNER, this::read);
    saved.read(StateSection.DETECTOR, detector::load);
    filter.load(saved);
  }

  static Shape shapeIn(SavedSections saved) {
    return Shape.ofCode(saved.peek(StateSection.LEARNER).readInt());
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

  private Filter newFilter() {
    return spec instanceof FilterSpec.Fixed fixed
        ? FixedStep.create(fixed, shape)
        : ExpertMix.create((FilterSpec.SelfTuning) spec, shape);
  }

  private void widenPeak(double number) {
    if (Math.abs(number) > peak) {
      peak = Math.abs(number);
    }
  }
}
