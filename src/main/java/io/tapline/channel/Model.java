package io.tapline.channel;

import static io.tapline.filter.BadParameter.require;

import io.tapline.filter.FilterSpec;
import io.tapline.filter.Rule;
import java.io.Serializable;

/**
 * The settings of one channel.
 *
 * @param filter the rule and its parameters
 * @param mseWindow how many squared residuals the rolling MSE averages
 * @param sensitivity above 1 for more alarms, below 1 for fewer
 */
public record Model(FilterSpec filter, int mseWindow, double sensitivity) implements Serializable {
  /** The model of a channel that has no settings. */
  public static final Model DEFAULT = of(FilterSpec.of(Rule.AUTO, FilterSpec.DEFAULT_TAPS));

  public Model {
    require(mseWindow >= 1 && mseWindow <= 1_000_000, "mse-window", "must be from 1 to 1,000,000");
    require(
        sensitivity > 0 && Double.isFinite(sensitivity),
        "sensitivity",
        "must be a positive number");
  }

  /** The given filter, with the default window and sensitivity. */
  public static Model of(FilterSpec filter) {
    return new Model(filter, 100, 1);
  }
}
