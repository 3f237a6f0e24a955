package io.tapline.channel;

import io.tapline.filter.FilterSpec;
import io.tapline.filter.FilterSpec.OwnPast;
import io.tapline.filter.Rule;
import io.tapline.learner.Learner;
import io.tapline.mse.MsePageStore;
import io.tapline.state.Format2;
import io.tapline.state.SavedSections;
import io.tapline.state.StateReader;
import io.tapline.state.StateSection;
import io.tapline.state.StateWriter;
import java.util.Arrays;
import java.util.Map;
import java.util.Objects;
import java.util.OptionalInt;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Owns the bytes of a channel's state. It is public only for Tapline's Flink code, and is not part
 * of the API. Numbers are little-endian.
 *
 * <pre>
 * bytes  field
 *   1    format version
 *   8    count of results
 *   8    time of the last sample
 *   1    frozen
 *   ...  a {@link StateSection} for each part; no learner's after a reset or retirement
 * </pre>
 */
public final class ChannelLayout {
  /** Of the header and the framing of sections, whose contents have versions of their own. */
  public static final int VERSION = 3;

  private static final Map<String, Rule> RULES =
      Arrays.stream(Rule.values()).collect(Collectors.toMap(Rule::label, rule -> rule));

  private ChannelLayout() {}

  /** Writes the channel's bytes, but not its {@link MsePageStore}, and returns the writer. */
  public static StateWriter write(Channel channel, StateWriter out) {
    return write(channel, out, false);
  }

  static StateWriter write(Channel channel, StateWriter out, boolean whole) {
    out.writeByte(VERSION);
    out.writeLong(channel.count);
    out.writeLong(channel.lastTime);
    out.writeBoolean(channel.frozen);
    if (channel.learner != null) {
      Learner learner = channel.learner;
      writeLearner(learner, channel.model(), out);
      StateSection.MSE.write(out, section -> learner.mse.save(section, whole));
      channel.setAside.save(out);
    }
    channel.episodes.save(out);
    if (!channel.tags.isEmpty()) {
      StateSection.TAGS.write(out, section -> section.writeTags(channel.tags));
    }
    if (!channel.overrides.isEmpty()) {
      StateSection.OVERRIDES.write(out, section -> section.writeTags(channel.overrides));
    }
    return out;
  }

  /** Writes all of a learner but its MSE window, and returns the writer. */
  static StateWriter writeLearner(Learner learner, Model model, StateWriter out) {
    StateSection.MODEL.write(out, section -> writeModel(model, section));
    learner.save(out);
    return out;
  }

  /** The model that a learner was saved under, as far as state keeps that. */
  static Model modelIn(SavedSections saved) {
    Model[] model = {Model.DEFAULT};
    saved.read(StateSection.MODEL, in -> model[0] = readModel(in, saved.has(StateSection.CHANGES)));
    return model[0];
  }

  /** How many bytes seasons may yet add to a channel's; empty if it has learned nothing. */
  public static OptionalInt roomToGrow(Channel channel) {
    return channel.learner == null
        ? OptionalInt.empty()
        : OptionalInt.of(channel.learner.roomToGrow());
  }

  /** False if it has had only controls and rejects. */
  public static boolean hasGivenResults(Channel channel) {
    return channel.count > 0;
  }

  /** Starts a channel whose pages are kept apart. */
  public static Channel blank(Model model, MsePageStore pages) {
    return new Channel(model, pages);
  }

  /** Starts a channel whose results are numbered on from a count. */
  public static Channel after(long count, Model model) {
    Channel channel = new Channel(model);
    channel.count = count;
    return channel;
  }

  /**
   * Continues a channel. If its bytes have the whole MSE window, they fill the pages.
   *
   * @param model gives it from the channel's {@link #overrides}; null for the one that it was saved
   *     with, as far as state keeps that
   */
  public static Channel read(
      StateReader in, @Nullable Function<Map<String, String>, Model> model, MsePageStore pages) {
    Channel channel = new Channel(Model.DEFAULT, pages);
    readInto(channel, in, model);
    return channel;
  }

  /** The settings that set controls have given a channel. */
  public static Map<String, String> overrides(Channel channel) {
    return channel.overrides;
  }

  /** Gives a channel other overrides, and the model that they make. */
  public static void override(Channel channel, Map<String, String> overrides, Model model) {
    channel.overrides = overrides;
    channel.reconfigure(model);
  }

  static void readInto(
      Channel channel, StateReader in, @Nullable Function<Map<String, String>, Model> model) {
    int version = in.readByte();
    StateSection.requireKnown(version, VERSION);
    channel.count = in.readLong();
    channel.lastTime = in.readLong();
    channel.frozen = in.readBoolean();
    SavedSections sections = version < 3 ? Format2.read(version, in) : new SavedSections(in);
    Model saved = modelIn(sections);
    sections.read(StateSection.OVERRIDES, section -> channel.overrides = section.readTags());
    channel.takeOver(sections, saved, model == null ? saved : model.apply(channel.overrides));
  }

  /** Only what decides whether a later model can go on with what was learned. */
  private static void writeModel(Model model, StateWriter out) {
    FilterSpec spec = model.filter();
    out.writeWord(spec.rule().label());
    out.writeInt(spec.taps());
    out.writeDouble(spec instanceof FilterSpec.Gradient step ? step.learningRate() : 0);
    out.writeDouble(spec instanceof FilterSpec.Gradient step ? step.totalWeight() : 0);
    out.writeInt(model.mseWindow());
  }

  private static Model readModel(StateReader in, boolean ownPast) {
    Rule rule = Objects.requireNonNull(RULES.get(in.readWord()));
    int taps = in.readInt();
    double learningRate = in.readDouble();
    double totalWeight = in.readDouble();
    FilterSpec spec =
        learningRate > 0 && rule.takesLearningRate()
            ? FilterSpec.fixedStep(rule, taps, learningRate, totalWeight)
            : FilterSpec.of(rule, taps);
    if (spec.selfTuning()) {
      spec = new FilterSpec.SelfTuning(rule, taps, ownPast ? OwnPast.ALWAYS : OwnPast.NEVER);
    }
    return new Model(spec, in.readInt(), Model.DEFAULT.sensitivity());
  }
}
