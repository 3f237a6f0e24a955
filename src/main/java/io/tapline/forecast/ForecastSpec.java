package io.tapline.forecast;

import static io.tapline.filter.BadParameter.require;

import java.io.Serializable;
import java.time.Duration;

/**
 * The {@code forecast} settings of a model.
 *
 * @param horizon how far a forecast reaches
 * @param every how often one is given unasked
 */
public record ForecastSpec(Span horizon, Span every) implements Serializable {
  /** The most entries in a forecast, which keeps its record under 300 KB. */
  public static final int MAX_ENTRIES = 4096;

  private static final Duration MAX_TIME = Duration.ofDays(366);

  public ForecastSpec {
    require(
        horizon.amount() >= 1
            && horizon.amount() <= (horizon.isTime() ? MAX_TIME.toMillis() : MAX_ENTRIES),
        "forecast.horizon",
        "must be from 1 to %d samples, or a time from 1ms to %dd"
            .formatted(MAX_ENTRIES, MAX_TIME.toDays()));
    require(every.amount() >= 1, "forecast.every", "must be at least 1 sample or 1ms");
  }

  /** Four forecasts in each horizon. */
  public static ForecastSpec of(Span horizon) {
    return new ForecastSpec(horizon, new Span(Math.max(1, horizon.amount() / 4), horizon.isTime()));
  }

  /** The horizon in steps of so many milliseconds; 0 if it is a time and the step is unknown. */
  public double steps(double step) {
    if (!horizon.isTime()) {
      return (double) horizon.amount();
    }
    return step > 0 ? Math.max(1, Math.rint((double) horizon.amount() / step)) : 0;
  }

  /** Whether one is due once the count of results, and the time, have moved on so. */
  public boolean isDue(long countBefore, long count, long timeBefore, long time) {
    return every.isTime()
        ? Math.floorDiv(time, every.amount()) > Math.floorDiv(timeBefore, every.amount())
        : count / every.amount() > countBefore / every.amount();
  }
}
