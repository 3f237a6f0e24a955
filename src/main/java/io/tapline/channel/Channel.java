package io.tapline.channel;

import io.tapline.channel.Reject.Reason;
import io.tapline.filter.FilterSpec;
import io.tapline.filter.Shape;
import io.tapline.filter.Step;
import io.tapline.mse.MsePageStore;
import io.tapline.mse.RollingMse;
import io.tapline.state.SavedSections;
import io.tapline.state.StateReader;
import io.tapline.state.StateSection;
import io.tapline.state.StateWriter;
import java.util.Arrays;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * One sensor channel: samples in, results out. It has no clock and does no I/O, so the same inputs
 * always give the same outputs. It is not thread-safe.
 *
 * <pre>{@code
 * Channel channel = new Channel(Model.DEFAULT);
 * if (channel.process(Sample.of("p7", time, 71.5)) instanceof Result result) {
 *   plot(result.residual());
 * }
 * }</pre>
 */
public final class Channel {
  /** So many inputs in a row with one new shape mean a changed sensor, not a glitch. */
  static final int SHAPE_PATIENCE = 5;

  private static final int SAMPLES_BETWEEN_FIT_CHECKS = 256;
  private static final int[] NO_ALARMS = {};

  final MsePageStore pages;
  @Nullable Learner learner;
  long count;
  long lastTime = Timed.NO_TIME;
  boolean frozen;

  private Model model;
  private Event event = Event.NONE;
  private @Nullable String advice;

  /** A channel that has seen nothing. */
  public Channel(Model model) {
    this(model, MsePageStore.inMemory());
  }

  Channel(Model model, MsePageStore pages) {
    this.model = model;
    this.pages = pages;
  }

  /**
   * Continues a saved channel under a model, as {@link #reconfigure} would.
   *
   * @throws IllegalArgumentException if a newer Tapline wrote the state
   */
  public static Channel restore(byte[] state, Model model) {
    return ChannelLayout.read(new StateReader(state), model, MsePageStore.inMemory());
  }

  /** The whole channel, for {@link #restore} to continue bit for bit. */
  public byte[] save() {
    return ChannelLayout.write(this, new StateWriter(), true).take();
  }

  /** The settings in force. */
  public Model model() {
    return model;
  }

  /**
   * Changes the settings, and keeps what still applies. With another rule or other taps, the next
   * result starts afresh with {@link Event#RESET}. With another window, only the MSE does.
   */
  public void reconfigure(Model next) {
    byte[] state = ChannelLayout.write(this, new StateWriter()).take();
    ChannelLayout.readInto(this, new StateReader(state), next);
  }

  /** Takes up what was learned under one model, as far as it applies under another. */
  void takeOver(SavedSections saved, Model before, Model after) {
    model = after;
    learner = null;
    if (!saved.has(StateSection.LEARNER)) {
      return;
    }
    Shape shape = Learner.shapeIn(saved);
    FilterSpec spec = after.filter();
    if (spec.continues(before.filter(), shape) && spec.whyIncompatible(shape).isEmpty()) {
      learner = new Learner(after, shape, pages);
      learner.load(saved);
      learner.advised &= !isAdviceTaken(before.filter(), spec);
    } else {
      // A blank filter that stayed frozen would never predict anything.
      frozen = false;
    }
    if (learner != null && before.mseWindow() == after.mseWindow()) {
      saved.read(StateSection.MSE, learner.mse::load);
    } else {
      // The saved sums do not give the squares of a window of another length.
      RollingMse.discard(before.mseWindow(), pages);
    }
  }

  private static boolean isAdviceTaken(FilterSpec before, FilterSpec after) {
    return before instanceof FilterSpec.Gradient old
        && after instanceof FilterSpec.Gradient now
        && (old.learningRate() != now.learningRate() || old.totalWeight() != now.totalWeight());
  }

  /** Gives a sample's {@link Result}, or a {@link Reject} that leaves the weights as they were. */
  public Output process(Sample sample) {
    Step step = new Step(sample.x(), sample.shape(), sample.time(), 0, lastTime);
    Reject reject =
        SampleAssembler.PLAIN.isUsable(sample)
            ? admit(sample, sample.shape())
            : admit(sample, new double[] {sample.value()}, sample.shape(), sample.x());
    if (reject != null) {
      return reject;
    }
    Learner current = begin(sample, sample.shape());
    step(current, sample.value(), step);
    return new Result(
        sample.channel(),
        count,
        sample.time(),
        sample.value(),
        current.prediction,
        sample.value() - current.prediction,
        current.mse.mean(),
        current.detector.score(),
        current.alarm,
        event);
  }

  /**
   * Gives a block's {@link BlockResult}, or a {@link Reject} that leaves the weights as they were.
   */
  public Output process(Block block) {
    Step step = new Step(block.x(), block.shape(), block.time(), block.rate(), lastTime);
    double[] values = block.values();
    Reject reject = admit(block, values, block.shape(), block.x());
    if (reject != null) {
      return reject;
    }
    Learner current = begin(block, block.shape());
    long first = count + 1;
    double[] residuals = new double[values.length];
    int[] alarms = NO_ALARMS;
    for (int i = 0; i < values.length; i++) {
      step(current, values[i], step.at(i));
      residuals[i] = values[i] - current.prediction;
      if (current.alarm) {
        alarms = Arrays.copyOf(alarms, alarms.length + 1);
        alarms[alarms.length - 1] = i;
      }
    }
    if (block.time() != Timed.NO_TIME) {
      lastTime = step.time();
    }
    return new BlockResult(block, first, residuals, current.mse.mean(), alarms, event);
  }

  /** Takes any input of this channel. A control or a skip gives no output. */
  public @Nullable Output accept(Timed input) {
    if (input instanceof Sample sample) {
      return process(sample);
    }
    if (input instanceof Block block) {
      return process(block);
    }
    if (input instanceof Skip skip) {
      skip(skip.reference(), skip.time());
    } else {
      control(((Control) input).action());
    }
    return null;
  }

  /** Freezes, resumes or resets the channel. A reset also ends a freeze. */
  public void control(Control.Action action) {
    frozen = action == Control.Action.FREEZE;
    if (action == Control.Action.RESET && learner != null) {
      RollingMse.discard(model.mseWindow(), pages);
      learner = null;
    }
  }

  /** Which setting the user should change, once, after a filter ran away or could not fit. */
  public Optional<String> takeAdvice() {
    Optional<String> taken = Optional.ofNullable(advice);
    advice = null;
    return taken;
  }

  private @Nullable Reject admit(Timed input, double[] values, Shape shape, double[] x) {
    Reject reject = SampleAssembler.PLAIN.check(input, values, shape, x);
    if (reject == null) {
      return admit(input, shape);
    }
    if (shape.kind() == Shape.Kind.REFERENCE && x.length == values.length) {
      for (int i = 0; i < x.length; i++) {
        skip(x[i], input instanceof Block block ? block.timeOf(i) : input.time());
      }
    }
    return reject;
  }

  private @Nullable Reject admit(Timed input, Shape shape) {
    if (learner != null && learner.shape.code() == shape.code()) {
      learner.newShapeRun = 0;
      return null;
    }
    Optional<String> problem = model.filter().whyIncompatible(shape);
    if (problem.isPresent()) {
      return Reject.of(input, Reason.BAD_X, problem.get());
    }
    if (learner != null) {
      learner.newShapeRun = shape.equals(learner.newShape) ? learner.newShapeRun + 1 : 1;
      learner.newShape = shape;
      if (learner.newShapeRun < SHAPE_PATIENCE) {
        return Reject.of(
            input,
            Reason.SHAPE_CHANGED,
            "the sample has %s but the channel has learned with %s; %d such samples in a row restart it"
                .formatted(shape.describe(), learner.shape.describe(), SHAPE_PATIENCE));
      }
      control(Control.Action.RESET);
    }
    return null;
  }

  private void skip(double reference, long time) {
    if (learner != null && learner.shape.kind() == Shape.Kind.REFERENCE) {
      double[] x = {Sample.isUsable(reference) ? reference : Double.NaN};
      learner.filter.skip(new Step(x, Shape.REFERENCE, time, 0, lastTime));
    }
  }

  private Learner begin(Timed input, Shape shape) {
    event = Event.NONE;
    if (input.time() != Timed.NO_TIME) {
      if (input.time() < lastTime) {
        event = Event.LATE;
      }
      lastTime = input.time();
    }
    if (learner == null) {
      learner = new Learner(model, shape, pages);
      if (count > 0) {
        event = Event.RESET;
      }
    }
    return learner;
  }

  private void step(Learner current, double value, Step step) {
    if (!current.predict(value, step)) {
      if (!current.advised) {
        advise(
            current,
            "the filter diverged and was restarted; " + current.filter.adviceOnDivergence());
      }
      current.restartFilter(step);
      event = event.or(Event.DIVERGED);
    }
    current.take(value, frozen);
    if (++count % SAMPLES_BETWEEN_FIT_CHECKS == 0 && !current.advised) {
      current.filter.fitWarning().ifPresent(text -> advise(current, text));
    }
  }

  private void advise(Learner current, String text) {
    advice = text;
    current.advised = true;
  }
}
