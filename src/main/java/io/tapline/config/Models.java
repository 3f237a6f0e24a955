package io.tapline.config;

import io.tapline.channel.Model;
import io.tapline.config.Joins.JoinMatch;
import io.tapline.order.ModelTable;
import java.io.Serializable;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** Which model each channel has: the {@code model} and {@code channels} settings. */
public final class Models implements ModelTable, Serializable {
  private static final long serialVersionUID = 1;

  /** A model, and the keys that it was read from. */
  private record Written(Model model, Map<String, Object> keys) implements Serializable {}

  private record ModelMatch(Glob match, Written written) implements Serializable {}

  private final Written fallback;
  private final ModelMatch[] matches;
  private final Joins joins;

  private Models(Written fallback, List<ModelMatch> matches, Joins joins) {
    this.joins = joins;
    this.fallback = fallback;
    this.matches = matches.toArray(ModelMatch[]::new);
  }

  /** One model for every channel. */
  public static Models of(Model model) {
    return new Models(new Written(model, ModelKeys.of(model)), List.of(), Joins.NONE);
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
    Models models = sections ? read(root) : readBare(root);
    root.refuseUnknownKeys();
    if (!models.joins.isEmpty()) {
      throw root.refuse(
          "channels", "cannot have x here; give each sample its x, or use Tapline's own job");
    }
    return models;
  }

  private static Models readBare(Section root) {
    Model model = ModelReader.read(root, root, zoneIn(root));
    Map<String, Object> keys = root.expanded();
    keys.keySet().removeIf(key -> key.startsWith("input."));
    return new Models(new Written(model, keys), List.of(), Joins.NONE);
  }

  static Models read(Section root) {
    Section base = root.section("model");
    Model fallback = ModelReader.read(base, base, zoneIn(root));
    List<ModelMatch> matches = new ArrayList<>();
    List<JoinMatch> joins = new ArrayList<>();
    for (Section item : root.items("channels")) {
      Section own = item.section("model");
      Section all = own.over(base);
      Model model = ModelReader.read(own, all, fallback.zone());
      JoinMatch join = JoinMatch.read(item);
      matches.add(new ModelMatch(join.match(), new Written(model, all.expanded())));
      joins.add(join);
    }
    return new Models(new Written(fallback, base.expanded()), matches, new Joins(joins));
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
    return Stream.concat(Stream.of(fallback), Arrays.stream(matches).map(ModelMatch::written))
        .map(Written::model);
  }

  /** Which channels take their x from others, in Tapline's own job. */
  public Joins joins() {
    return joins;
  }

  /** The model of the first entry in {@code channels} that matches, or else the {@code model}. */
  @Override
  public Model forChannel(String name) {
    return writtenFor(name).model;
  }

  @Override
  public Model forChannel(String name, Map<String, String> overrides, Set<String> fresh) {
    Written configured = writtenFor(name);
    if (overrides.isEmpty()) {
      return configured.model;
    }
    Map<String, Object> all = new LinkedHashMap<>(configured.keys);
    Map<String, Object> own = new LinkedHashMap<>();
    overrides.forEach((key, text) -> {
      all.put(key, ModelKeys.parse(text));
      if (fresh.contains(key)) {
        own.put(key, ModelKeys.parse(text));
      }
    });
    return ModelReader.read(
        Section.literal("model", own), Section.literal("model", all), configured.model.zone());
  }

  private Written writtenFor(String name) {
    for (ModelMatch match : matches) {
      if (match.match.matches(name)) {
        return match.written;
      }
    }
    return fallback;
  }
}
