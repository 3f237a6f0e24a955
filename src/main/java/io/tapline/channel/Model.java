package io.tapline.channel;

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

  /** The given filter, with the default window and sensitivity. */
  public static Model of(FilterSpec filter) {
    return new Model(filter, 100, 1);
  }
}
