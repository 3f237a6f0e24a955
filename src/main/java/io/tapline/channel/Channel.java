package io.tapline.channel;

import io.tapline.channel.Reject.Reason;
import io.tapline.filter.Shape;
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

  private static final int SAMPLES_BETWEEN_HANDICAP_CHECKS = 256;
  private static final int[] NO_ALARMS = {};

  final Model model;
  final Pages pages;
  @Nullable Learner learner;
  long count;
  long lastTime = Timed.NO_TIME;
  boolean frozen;
  boolean advised;
  Shape newShape = Shape.OWN_PAST;
  int newShapeRun;

  private Event event = Event.NONE;
  private @Nullable String advice;

  /** A channel that has seen nothing. */
  public Channel(Model model) {
    this(model, Pages.inMemory());
  }

  Channel(Model model, Pages pages) {
    this.model = model;
    this.pages = pages;
  }

  /**
   * Continues a saved channel. If the model has another rule or other taps than it had, the next
   * result starts afresh with {@link Event#RESET}.
   *
   * @throws IllegalArgumentException if a newer Tapline wrote the state
   */
  public static Channel restore(byte[] state, Model model) {
    return ChannelLayout.read(state, model, Pages.inMemory());
  }

  /** The whole channel, for {@link #restore} to continue bit for bit. */
  public byte[] save() {
    return ChannelLayout.writeWhole(this);
  }

  /** Gives a sample's {@link Result}, or a {@link Reject} that leaves the model as it was. */
  public Output process(Sample sample) {
    Reject reject = Rejects.ofNumbers(sample);
    if (reject == null) {
      reject = admit(sample, sample.shape());
    }
    if (reject != null) {
      return reject;
    }
    Learner current = begin(sample, sample.shape());
    step(current, sample.value(), sample.x(), 0);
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

  /** Gives a block's {@link BlockResult}, or a {@link Reject} that leaves the model as it was. */
  public Output process(Block block) {
    Reject reject = Rejects.ofNumbers(block);
    if (reject == null) {
      reject = admit(block, block.shape());
    }
    if (reject != null) {
      return reject;
    }
    Learner current = begin(block, block.shape());
    long first = count + 1;
    double[] values = block.values();
    double[] residuals = new double[values.length];
    int[] alarms = NO_ALARMS;
    for (int i = 0; i < values.length; i++) {
      step(current, values[i], block.x(), i * block.shape().width());
      residuals[i] = values[i] - current.prediction;
      if (current.alarm) {
        alarms = Arrays.copyOf(alarms, alarms.length + 1);
        alarms[alarms.length - 1] = i;
      }
    }
    if (block.time() != Timed.NO_TIME) {
      lastTime = block.timeOf(values.length - 1);
    }
    return new BlockResult(block, first, residuals, current.mse.mean(), alarms, event);
  }

  /** Takes any input of this channel. A control gives no output. */
  public @Nullable Output accept(Timed input) {
    if (input instanceof Sample sample) {
      return process(sample);
    }
    if (input instanceof Block block) {
      return process(block);
    }
    control(((Control) input).action());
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

  private @Nullable Reject admit(Timed input, Shape shape) {
    if (learner != null && learner.shape.code() == shape.code()) {
      newShapeRun = 0;
      return null;
    }
    Optional<String> objection = model.filter().objectionTo(shape);
    if (objection.isPresent()) {
      return Rejects.of(input, Reason.BAD_X, objection.get());
    }
    if (learner != null) {
      newShapeRun = shape.equals(newShape) ? newShapeRun + 1 : 1;
      newShape = shape;
      if (newShapeRun < SHAPE_PATIENCE) {
        return Rejects.ofShape(input, shape, learner.shape);
      }
      control(Control.Action.RESET);
    }
    return null;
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
      newShapeRun = 0;
      advised = false;
      if (count > 0) {
        event = Event.RESET;
      }
    }
    return learner;
  }

  private void step(Learner current, double value, double[] x, int from) {
    if (!current.predict(value, x, from)) {
      if (!advised) {
        advise("the filter diverged and was restarted; " + current.filter.adviceOnDivergence());
      }
      current.restartFilter(x, from);
      event = event.or(Event.DIVERGED);
    }
    current.take(value, frozen);
    if (++count % SAMPLES_BETWEEN_HANDICAP_CHECKS == 0 && !advised) {
      current.filter.handicap().ifPresent(this::advise);
    }
  }

  private void advise(String text) {
    advice = text;
    advised = true;
  }
}
