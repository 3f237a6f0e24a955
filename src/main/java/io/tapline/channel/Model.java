package io.tapline.channel;

import static io.tapline.filter.BadParameter.require;

import io.tapline.filter.FilterSpec;
import io.tapline.filter.Rule;
import io.tapline.forecast.ForecastSpec;
import io.tapline.learner.LearnerSpec;
import java.io.Serializable;
import java.time.Duration;
import java.time.ZoneId;
import java.time.ZoneOffset;
import org.jspecify.annotations.Nullable;

/**
 * The settings of one channel.
 *
 * @param filter the rule and its parameters
 * @param mseWindow how many squared residuals the rolling MSE averages
 * @param sensitivity above 1 for more alarms, below 1 for fewer
 * @param coverage the share of values that the expected ranges hold
 * @param seasons whether {@code auto} and forecasts take account of seasons and gaps
 * @param zone whose wall clock the daily and weekly seasons follow
 * @param forecast null for no forecasts
 * @param silentAfter so long without a sample is an episode; zero for never
 */
public record Model(
    FilterSpec filter,
    int mseWindow,
    double sensitivity,
    double coverage,
    boolean seasons,
    ZoneId zone,
    @Nullable ForecastSpec forecast,
    Duration silentAfter)
    implements LearnerSpec, Serializable {
  /** The model of a channel that has no settings. */
  public static final Model DEFAULT = of(FilterSpec.of(Rule.AUTO, FilterSpec.DEFAULT_TAPS));

  public Model {
    require(mseWindow >= 1 && mseWindow <= 1_000_000, "mse-window", "must be from 1 to 1,000,000");
    require(
        sensitivity > 0 && Double.isFinite(sensitivity),
        "sensitivity",
        "must be a positive number");
    require(coverage >= 0.5 && coverage <= 0.9999, "coverage", "must be from 0.5 to 0.9999");
    require(!silentAfter.isNegative(), "silent-after", "cannot be negative");
  }

  /** With 90% ranges, seasons in UTC, no forecasts and no alarm for silence. */
  public Model(FilterSpec filter, int mseWindow, double sensitivity) {
    this(filter, mseWindow, sensitivity, 0.9, true, ZoneOffset.UTC, null, Duration.ZERO);
  }

  /** The given filter, with the defaults for all else. */
  public static Model of(FilterSpec filter) {
    return new Model(filter, 100, 1);
  }
}
