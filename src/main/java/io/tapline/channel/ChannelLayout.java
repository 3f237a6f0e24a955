package io.tapline.channel;

import io.tapline.filter.FilterSpec;
import io.tapline.filter.Rule;
import io.tapline.filter.Shape;
import io.tapline.filter.StateReader;
import io.tapline.filter.StateWriter;
import java.util.Arrays;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;

/**
 * Owns the bytes of a channel's state. Numbers are little-endian.
 *
 * <pre>
 * bytes  field
 *   1    format version
 *   8    count of results
 *   8    time of the last sample
 *   1    frozen
 *   1    whether the rest follows; not after a reset or retirement
 *   1+k  the rule's name, after its length
 *   4    taps
 *   8    eta, 0 when self-tuning
 *   8    u
 *   4    mse-window
 *   4    shape: -1 reference, 0 own past, else the count of regressors
 *   4+1  a new shape on trial, and how many inputs in a row had it
 *   1    whether advice was given
 *   8    the largest number seen
 *   1    whether the MSE window is whole here, or has {@link Pages} elsewhere
 *   ...  the detector, the rolling MSE, the filter: each as its own save method writes it
 * </pre>
 *
 * <p>Version 2 has the same bytes. Version 1 lacks the byte about the MSE window, which is always
 * whole.
 */
public final class ChannelLayout {
  /** Any change to these bytes, a part's included, needs a new version and a reader for the old. */
  public static final int VERSION = 3;

  /** The length of a channel that has no model: up to "whether the rest follows". */
  static final int BLANK_BYTES = 19;

  private static final Map<String, Rule> RULES =
      Arrays.stream(Rule.values()).collect(Collectors.toMap(Rule::label, rule -> rule));

  private ChannelLayout() {}

  /** Writes the channel's bytes, but not its {@link Pages}, and returns the writer. */
  public static StateWriter write(Channel channel, StateWriter out) {
    return write(channel, out, false);
  }

  static byte[] writeWhole(Channel channel) {
    return write(channel, new StateWriter(), true).take();
  }

  private static StateWriter write(Channel channel, StateWriter out, boolean whole) {
    out.writeByte(VERSION);
    out.writeLong(channel.count);
    out.writeLong(channel.lastTime);
    out.writeBoolean(channel.frozen);
    Learner learner = channel.learner;
    out.writeBoolean(learner != null);
    if (learner != null) {
      FilterSpec spec = channel.model.filter();
      out.writeWord(spec.rule().label());
      out.writeInt(spec.taps());
      out.writeDouble(spec.learningRate());
      out.writeDouble(spec.totalWeight());
      out.writeInt(learner.mse.window());
      out.writeInt(learner.shape.code());
      out.writeInt(channel.newShape.code());
      out.writeByte(channel.newShapeRun);
      out.writeBoolean(channel.advised);
      out.writeDouble(learner.peak);
      out.writeBoolean(whole);
      learner.detector.save(out);
      learner.mse.save(out, whole);
      learner.filter.save(out);
    }
    return out;
  }

  /** Refuses a version that this release cannot read. */
  public static void requireKnown(int version) {
    if (version < 1 || version > VERSION) {
      throw new IllegalArgumentException(
          "this state has format version %d and this Tapline reads up to %d; use the newer release that wrote it"
              .formatted(version, VERSION));
    }
  }

  /** What a saved channel has learned, whatever its settings were; empty if nothing. */
  public static Optional<ChannelSummary> summarize(byte[] state) {
    Channel channel = read(state, UnaryOperator.identity(), Model.DEFAULT, Pages.inMemory());
    return Optional.ofNullable(channel.learner).map(learner -> ChannelSummary.of(channel, learner));
  }

  /** Starts a channel whose pages are kept apart. */
  public static Channel blank(Model model, Pages pages) {
    return new Channel(model, pages);
  }

  /** Continues a channel. If its bytes have the whole MSE window, they fill the pages. */
  public static Channel read(byte[] state, Model model, Pages pages) {
    return read(state, saved -> model, model, pages);
  }

  private static Channel read(
      byte[] state, UnaryOperator<Model> modelAfter, Model modelIfBlank, Pages pages) {
    StateReader in = new StateReader(state);
    int version = in.readByte();
    requireKnown(version);
    long count = in.readLong();
    long lastTime = in.readLong();
    boolean frozen = in.readBoolean();
    Model saved = in.readBoolean() ? readModel(in) : null;
    Channel channel = new Channel(saved == null ? modelIfBlank : modelAfter.apply(saved), pages);
    channel.count = count;
    channel.lastTime = lastTime;
    channel.frozen = frozen;
    if (saved != null) {
      readLearner(in, version, saved, channel);
    }
    return channel;
  }

  private static Model readModel(StateReader in) {
    String label = in.readWord();
    Rule rule = Objects.requireNonNull(RULES.get(label));
    FilterSpec spec = FilterSpec.fixedStep(rule, in.readInt(), in.readDouble(), in.readDouble());
    return new Model(spec, in.readInt(), Model.DEFAULT.sensitivity());
  }

  private static void readLearner(StateReader in, int version, Model saved, Channel channel) {
    Shape shape = Shape.ofCode(in.readInt());
    FilterSpec spec = channel.model.filter();
    if (!spec.continues(saved.filter(), shape) || spec.objectionTo(shape).isPresent()) {
      // A blank filter that stayed frozen would never predict anything.
      channel.frozen = false;
      RollingMse.discard(saved.mseWindow(), channel.pages);
      return;
    }
    channel.newShape = Shape.ofCode(in.readInt());
    channel.newShapeRun = in.readByte();
    channel.advised =
        in.readBoolean()
            && spec.learningRate() == saved.filter().learningRate()
            && spec.totalWeight() == saved.filter().totalWeight();
    Learner learner = new Learner(channel.model, shape, channel.pages);
    learner.peak = in.readDouble();
    boolean whole = version == 1 || in.readBoolean();
    learner.detector.load(in);
    if (saved.mseWindow() == channel.model.mseWindow()) {
      learner.mse.load(in, whole);
    } else {
      // A window of another length starts empty: the saved sums do not give its squares.
      new RollingMse(saved.mseWindow(), Pages.inMemory()).load(in, whole);
      RollingMse.discard(saved.mseWindow(), channel.pages);
    }
    learner.filter.load(in);
    channel.learner = learner;
  }
}
