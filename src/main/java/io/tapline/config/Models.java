package io.tapline.config;

import io.tapline.channel.Model;
import java.io.Serializable;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Which model each channel has: the {@code model} and {@code channels} settings. */
public final class Models implements Serializable {
  private static final long serialVersionUID = 1;

  private record ModelMatch(Glob match, Model model) implements Serializable {}

  private final Model fallback;
  private final ModelMatch[] overrides;

  private Models(Model fallback, List<ModelMatch> overrides) {
    this.fallback = fallback;
    this.overrides = overrides.toArray(ModelMatch[]::new);
  }

  /** One model for every channel. */
  public static Models of(Model model) {
    return new Models(model, List.of());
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
    return models;
  }

  static Models read(Section root) {
    Section base = root.section("model");
    Model fallback = ModelReader.read(base, base, zoneIn(root));
    List<ModelMatch> overrides = new ArrayList<>();
    for (Section item : root.items("channels")) {
      String match = item.text("match").orElse("");
      Section own = item.section("model");
      Model model = ModelReader.read(own, own.over(base), fallback.zone());
      item.refuseUnknownKeys();
      if (match.isEmpty()) {
        throw item.refuse("match", "is missing: a channel name, in which * and ? are wildcards");
      }
      overrides.add(new ModelMatch(new Glob(match), model));
    }
    return new Models(fallback, overrides);
  }

  private static ZoneId zoneIn(Section root) {
    return InputSettings.readZone(root.section("input"));
  }

  /** Whether any channel may give forecasts. */
  public boolean hasForecasts() {
    return fallback.forecast() != null
        || Arrays.stream(overrides).anyMatch(override -> override.model().forecast() != null);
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
