package io.tapline.config;

import io.tapline.channel.Model;
import io.tapline.config.Joins.JoinMatch;
import java.io.Serializable;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;

/** Which model each channel has: the {@code model} and {@code channels} settings. */
public final class Models implements Serializable {
  private static final long serialVersionUID = 1;

  private record ModelMatch(Glob match, Model model) implements Serializable {}

  private final Model fallback;
  private final ModelMatch[] overrides;
  private final Joins joins;

  private Models(Model fallback, List<ModelMatch> overrides, Joins joins) {
    this.joins = joins;
    this.fallback = fallback;
    this.overrides = overrides.toArray(ModelMatch[]::new);
  }

  /** One model for every channel. */
  public static Models of(Model model) {
    return new Models(model, List.of(), Joins.NONE);
  }

  /**
   * Reads YAML or JSON that holds the keys of the {@code model} section, such as {@code {rule:
   * nlms, taps: 32}}, or the {@code model} and {@code channels} sections themselves. Either may
   * have {@code input.time-zone} beside it, for the seasons. Empty text gives the defaults.
   *
   * @throws SettingsException naming the key at fault
   */
  public static Models parse(String yaml) {
    Yaml parsed = new Yaml();
    parsed.addText(yaml);
    Section root = new Section(parsed.values(), System.getenv());
    boolean sections =
        parsed.values().keySet().stream().anyMatch(key -> key.matches("(model|channels)(\\..*)?"));
    Models models = sections ? read(root) : of(ModelReader.read(root, root, zoneIn(root)));
    root.refuseUnknownKeys();
    if (!models.joins.isEmpty()) {
      throw root.refuse(
          "channels", "cannot have x here; give each sample its x, or use Tapline's own job");
    }
    return models;
  }

  static Models read(Section root) {
    Section base = root.section("model");
    Model fallback = ModelReader.read(base, base, zoneIn(root));
    List<ModelMatch> overrides = new ArrayList<>();
    List<JoinMatch> joins = new ArrayList<>();
    for (Section item : root.items("channels")) {
      Section own = item.section("model");
      Model model = ModelReader.read(own, own.over(base), fallback.zone());
      JoinMatch join = JoinMatch.read(item);
      overrides.add(new ModelMatch(join.match(), model));
      joins.add(join);
    }
    return new Models(fallback, overrides, new Joins(joins));
  }

  private static ZoneId zoneIn(Section root) {
    return InputSettings.readZone(root.section("input"));
  }

  /** Whether any channel may give forecasts. */
  public boolean hasForecasts() {
    return all().anyMatch(model -> model.forecast() != null);
  }

  /** Whether any channel has {@code silent-after}. */
  public boolean watchesSilence() {
    return all().anyMatch(model -> !model.silentAfter().isZero());
  }

  private Stream<Model> all() {
    return Stream.concat(Stream.of(fallback), Arrays.stream(overrides).map(ModelMatch::model));
  }

  /** Which channels take their x from others, in Tapline's own job. */
  public Joins joins() {
    return joins;
  }

  /** The model of the first entry in {@code channels} that matches, or else the {@code model}. */
  public Model forChannel(String name) {
    for (ModelMatch override : overrides) {
      if (override.match().matches(name)) {
        return override.model();
      }
    }
    return fallback;
  }
}
