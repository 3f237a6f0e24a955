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
 *   ...  the detector, the rolling MSE, the filter: each as its own save method writes it
 * </pre>
 */
public final class ChannelLayout {
  /** Any change to these bytes, a part's included, needs a new version and a reader for the old. */
  public static final int VERSION = 1;

  private static final Map<String, Rule> RULES =
      Arrays.stream(Rule.values()).collect(Collectors.toMap(Rule::label, rule -> rule));

  private ChannelLayout() {}

  /** Writes the channel's bytes, and returns the writer. */
  public static StateWriter write(Channel channel, StateWriter out) {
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
      learner.detector.save(out);
      learner.mse.save(out);
      learner.filter.save(out);
    }
    return out;
  }

  /** Refuses a version that this release cannot read. */
  public static void requireKnown(int version) {
    if (version != VERSION) {
      throw new IllegalArgumentException(
          "this state has format version %d and this Tapline reads up to %d; use the newer release that wrote it"
              .formatted(version, VERSION));
    }
  }

  /** What a saved channel has learned, whatever its settings were; empty if nothing. */
  public static Optional<ChannelSummary> summarize(byte[] state) {
    Channel channel = read(state, UnaryOperator.identity(), Model.DEFAULT);
    return Optional.ofNullable(channel.learner).map(learner -> ChannelSummary.of(channel, learner));
  }

  static Channel read(byte[] state, Model model) {
    return read(state, saved -> model, model);
  }

  private static Channel read(byte[] state, UnaryOperator<Model> modelAfter, Model modelIfBlank) {
    StateReader in = new StateReader(state);
    requireKnown(in.readByte());
    long count = in.readLong();
    long lastTime = in.readLong();
    boolean frozen = in.readBoolean();
    Model saved = in.readBoolean() ? readModel(in) : null;
    Channel channel = new Channel(saved == null ? modelIfBlank : modelAfter.apply(saved));
    channel.count = count;
    channel.lastTime = lastTime;
    channel.frozen = frozen;
    if (saved != null) {
      readLearner(in, saved, channel);
    }
    return channel;
  }

  private static Model readModel(StateReader in) {
    String label = in.readWord();
    Rule rule = Objects.requireNonNull(RULES.get(label));
    FilterSpec spec = FilterSpec.fixedStep(rule, in.readInt(), in.readDouble(), in.readDouble());
    return new Model(spec, in.readInt(), Model.DEFAULT.sensitivity());
  }

  private static void readLearner(StateReader in, Model saved, Channel channel) {
    Shape shape = Shape.ofCode(in.readInt());
    FilterSpec spec = channel.model.filter();
    if (!spec.continues(saved.filter(), shape) || spec.objectionTo(shape).isPresent()) {
      // A blank filter that stayed frozen would never predict anything.
      channel.frozen = false;
      return;
    }
    channel.newShape = Shape.ofCode(in.readInt());
    channel.newShapeRun = in.readByte();
    channel.advised =
        in.readBoolean()
            && spec.learningRate() == saved.filter().learningRate()
            && spec.totalWeight() == saved.filter().totalWeight();
    Learner learner = new Learner(channel.model, shape);
    learner.peak = in.readDouble();
    learner.detector.load(in);
    // A window of another length starts empty: the saved sums do not give its squares.
    boolean sameWindow = saved.mseWindow() == channel.model.mseWindow();
    (sameWindow ? learner.mse : new RollingMse(saved.mseWindow())).load(in);
    learner.filter.load(in);
    channel.learner = learner;
  }
}
