package io.tapline.channel;

import io.tapline.channel.Reject.Reason;
import io.tapline.filter.FilterSpec;
import io.tapline.filter.Shape;
import io.tapline.filter.Step;
import io.tapline.forecast.ForecastSpec;
import io.tapline.learner.Learner;
import io.tapline.learner.SetAside;
import io.tapline.mse.MsePageStore;
import io.tapline.mse.RollingMse;
import io.tapline.state.SavedSections;
import io.tapline.state.StateReader;
import io.tapline.state.StateSection;
import io.tapline.state.StateWriter;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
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

  /** An x that is missing is more often a gap in that sensor's data than a change. */
  static final int PATIENCE_WITHOUT_X = 100;

  private static final int SAMPLES_BETWEEN_FIT_CHECKS = 256;
  private static final int[] NO_ALARMS = {};

  final MsePageStore pages;
  final SetAside setAside = new SetAside();
  final ChannelEpisodes episodes = new ChannelEpisodes(this);
  @Nullable Learner learner;
  long count;
  long lastTime = Timed.NO_TIME;
  boolean frozen;

  /** Of the latest sample, for the alarms and forecasts that no sample causes. */
  Map<String, String> tags = Map.of();

  /** What set controls have given, which {@link #model} has taken in. */
  Map<String, String> overrides = Map.of();

  private Model model;
  private Event event = Event.NONE;
  private @Nullable String advice;
  private @Nullable Forecast scheduled;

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
    return ChannelLayout.read(new StateReader(state), _ -> model, MsePageStore.inMemory());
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
    ChannelLayout.readInto(this, new StateReader(state), _ -> next);
  }

  /** Takes up what was learned under one model, as far as it applies under another. */
  void takeOver(SavedSections saved, Model before, Model after) {
    model = after;
    learner = null;
    episodes.load(saved);
    saved.read(StateSection.TAGS, in -> tags = in.readTags());
    if (!saved.has(StateSection.LEARNER)) {
      return;
    }
    learner = continued(saved, before.filter());
    if (learner != null) {
      setAside.load(saved);
    } else {
      setAside.clear();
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

  /** Null if nothing that was saved applies under the present model. */
  private @Nullable Learner continued(SavedSections saved, FilterSpec before) {
    Shape shape = Learner.shapeIn(saved);
    FilterSpec spec = model.filter();
    if (!spec.continues(before, shape) || spec.whyIncompatible(shape).isPresent()) {
      return null;
    }
    Learner next = new Learner(model, shape, pages);
    next.load(saved, before);
    next.advised &= !isAdviceTaken(before, spec);
    return next;
  }

  private static boolean isAdviceTaken(FilterSpec before, FilterSpec after) {
    return before instanceof FilterSpec.Gradient old
        && after instanceof FilterSpec.Gradient now
        && (old.learningRate() != now.learningRate() || old.totalWeight() != now.totalWeight());
  }

  /** Gives a sample's {@link Result}, or a {@link Reject} that leaves the weights as they were. */
  public Output process(Sample sample) {
    episodes.take();
    Step step = new Step(sample.x(), sample.shape(), sample.time(), 0);
    Reject reject =
        SampleAssembler.PLAIN.isUsable(sample)
            ? admit(sample, sample.shape())
            : admit(sample, new double[] {sample.value()}, sample.shape(), sample.x());
    if (reject != null) {
      return reject;
    }
    Learner current = begin(sample, sample.shape());
    long timeBefore = current.latest();
    boolean alarm = step(current, sample, sample.value(), step, true);
    schedule(sample, current, count - 1, timeBefore);
    return new Result(
        sample.channel(),
        count,
        sample.time(),
        sample.value(),
        current.prediction(),
        sample.value() - current.prediction(),
        current.mse.mean(),
        current.detector.score(),
        alarm,
        event,
        current.range.lower(),
        current.range.upper(),
        current.detector.severity(),
        tags);
  }

  /**
   * Gives a block's {@link BlockResult}, or a {@link Reject} that leaves the weights as they were.
   */
  public Output process(Block block) {
    episodes.take();
    Step step = new Step(block.x(), block.shape(), block.time(), block.rate());
    double[] values = block.values();
    Reject reject = admit(block, values, block.shape(), block.x());
    if (reject != null) {
      return reject;
    }
    Learner current = begin(block, block.shape());
    long first = count + 1;
    long timeBefore = current.latest();
    double[] residuals = new double[values.length];
    int[] alarms = NO_ALARMS;
    double severity = 0;
    for (int i = 0; i < values.length; i++) {
      boolean alarm = step(current, block, values[i], step.at(i), false);
      residuals[i] = values[i] - current.prediction();
      severity = Math.max(severity, current.detector.severity());
      if (alarm) {
        alarms = Arrays.copyOf(alarms, alarms.length + 1);
        alarms[alarms.length - 1] = i;
      }
    }
    if (block.time() != Timed.NO_TIME) {
      lastTime = step.time();
    }
    schedule(block, current, first - 1, timeBefore);
    return new BlockResult(block, first, residuals, current.mse.mean(), alarms, event, severity);
  }

  /** Takes any input of this channel. A skip gives no output, nor do most controls. */
  public @Nullable Output accept(Timed input) {
    if (input instanceof Sample sample) {
      return process(sample);
    }
    if (input instanceof Block block) {
      return process(block);
    }
    episodes.take();
    if (input instanceof Skip skip) {
      skip(skip.reference(), skip.time());
      return null;
    }
    return obey((Control) input);
  }

  private @Nullable Output obey(Control control) {
    switch (control.action()) {
      case FORECAST -> {
        return forecast(control.channel())
            .map(Output.class::cast)
            .orElseGet(() -> noForecast(control));
      }
      case MUTE -> {
        if (count > 0 && lastTime == Timed.NO_TIME) {
          return Reject.of(control, Reason.BAD_CONTROL, "a mute needs samples with times");
        }
        episodes.episode.mute.start(control.length().toMillis(), control.time(), lastTime);
      }
      case SET -> {
        return Reject.of(
            control, Reason.BAD_CONTROL, "a lone Channel takes reconfigure(), not set");
      }
      default -> control(control.action());
    }
    return null;
  }

  /** Freezes, resumes or resets the channel. A reset also ends a freeze, and any episode. */
  public void control(Control.Action action) {
    if (action != Control.Action.FREEZE
        && action != Control.Action.RESUME
        && action != Control.Action.RESET) {
      throw new IllegalArgumentException(action + " needs accept() and a Control");
    }
    episodes.take();
    frozen = action == Control.Action.FREEZE;
    setAside.frozen = frozen;
    if (action == Control.Action.RESET) {
      setAside.clear();
      dropLearner();
      episodes.reset();
    }
  }

  /**
   * What the channel expects up to its model's horizon, under that name. It changes nothing. Empty
   * if there is no horizon, or if the samples have yet to show their step.
   */
  public Optional<Forecast> forecast(String name) {
    long time = learner == null ? Timed.NO_TIME : learner.latest();
    return Optional.ofNullable(learner)
        .flatMap(Learner::forecast)
        .map(ahead ->
            new Forecast(
                name,
                count,
                time,
                ahead.step(),
                ahead.values(),
                ahead.lower(),
                ahead.upper(),
                tags));
  }

  /** The forecast that the model's schedule called for at the latest sample or block, once. */
  public Optional<Forecast> takeForecast() {
    Optional<Forecast> taken = Optional.ofNullable(scheduled);
    scheduled = null;
    return taken;
  }

  /** The episodes that the latest input or silence opened, worsened or closed, once. */
  public List<Alarm> takeAlarms() {
    return episodes.take();
  }

  /** The time of the last sample that had one, or {@link Timed#NO_TIME}. */
  public long lastTime() {
    return lastTime;
  }

  /**
   * For how many milliseconds after its last sample it may be silent. Empty if its model has no
   * limit, if it is silent already, or if it has had no sample since it was made or reset.
   */
  public OptionalLong patience() {
    return model.silentAfter().isZero() || !episodes.awaitsSample()
        ? OptionalLong.empty()
        : OptionalLong.of(
            Math.max(model.silentAfter().toMillis(), episodes.episode.mute.leftAt(lastTime)));
  }

  /** Tells it that its {@link #patience} has run out, which opens an episode under that name. */
  public void noteSilence(String name) {
    episodes.take();
    patience()
        .ifPresent(millis ->
            episodes.openSilence(name, lastTime == Timed.NO_TIME ? lastTime : lastTime + millis));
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
      learner.countShape(shape);
      return null;
    }
    Optional<String> problem = model.filter().whyIncompatible(shape);
    if (problem.isPresent()) {
      return Reject.of(input, Reason.BAD_X, problem.get());
    }
    return learner == null ? null : changeShape(learner, input, shape);
  }

  /** Rejects an input of another shape, unless that has lasted or the channel has had it before. */
  private @Nullable Reject changeShape(Learner current, Timed input, Shape shape) {
    SavedSections earlier = setAside.find(shape);
    int patience = shape.width() == 0 && earlier == null ? PATIENCE_WITHOUT_X : SHAPE_PATIENCE;
    // A model with x is back at once. One without may only have stood in, and waits like a new one.
    if (current.countShape(shape) < patience && (earlier == null || shape.width() == 0)) {
      int samples = input instanceof Block block ? block.values().length : 1;
      for (int i = 0; i < samples; i++) {
        skip(Double.NaN, input.time());
      }
      return Reject.of(
          input,
          Reason.SHAPE_CHANGED,
          "the sample has %s but the channel has learned with %s; %d such samples in a row give that shape a model of its own"
              .formatted(shape.describe(), current.shape.describe(), patience));
    }
    current.countShape(current.shape);
    setAside.keep(ChannelLayout.writeLearner(current, model, new StateWriter()).take());
    dropLearner();
    learner = earlier == null ? null : continued(earlier, ChannelLayout.modelIn(earlier).filter());
    // A blank filter that was frozen would never predict anything.
    boolean returnsFrozen = learner != null && setAside.frozen;
    setAside.frozen = frozen;
    frozen = returnsFrozen;
    return null;
  }

  private void dropLearner() {
    if (learner != null) {
      RollingMse.discard(model.mseWindow(), pages);
      learner = null;
    }
  }

  private void schedule(Timed input, Learner current, long countBefore, long timeBefore) {
    ForecastSpec spec = model.forecast();
    if (spec == null) {
      return;
    }
    boolean due = spec.isDue(countBefore, count, timeBefore, current.latest());
    scheduled = due ? forecast(input.channel()).orElse(null) : null;
    boolean needsTimes = spec.horizon().isTime() || spec.every().isTime();
    if (needsTimes && lastTime == Timed.NO_TIME && !current.advised) {
      advise(current, "its samples have no times, so give model.forecast in counts of samples");
    }
  }

  private Reject noForecast(Timed control) {
    return Reject.of(
        control,
        Reason.BAD_CONTROL,
        model.forecast() == null
            ? "a forecast needs model.forecast.horizon"
            : "a forecast needs 9 samples, with times unless the horizon is a count");
  }

  private void skip(double reference, long time) {
    if (learner != null && learner.shape.kind() == Shape.Kind.REFERENCE) {
      double[] x = {Sample.isUsable(reference) ? reference : Double.NaN};
      learner.filter().skip(new Step(x, Shape.REFERENCE, time, 0));
    }
  }

  private Learner begin(Timed input, Shape shape) {
    tags = input.origin().tags();
    episodes.hear(input);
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

  /** Takes one value, and says whether an episode opens with it. */
  private boolean step(Learner current, Timed input, double value, Step step, boolean ranged) {
    if (!current.predict(value, step)) {
      if (!current.advised) {
        advise(
            current,
            "the filter diverged and was restarted; " + current.filter().adviceOnDivergence());
      }
      current.restartFilter(step);
      event = event.or(Event.DIVERGED);
    }
    current.take(value, step, frozen, ranged);
    if (++count % SAMPLES_BETWEEN_FIT_CHECKS == 0 && !current.advised) {
      current.filter().fitWarning().ifPresent(text -> advise(current, text));
    }
    return episodes.follow(
        input.channel(), step.time(), value, current.prediction(), current.detector);
  }

  private void advise(Learner current, String text) {
    advice = text;
    current.advised = true;
  }
}
