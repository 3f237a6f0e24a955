package io.tapline.learner;

import io.tapline.filter.FilterSpec;
import io.tapline.forecast.ForecastSpec;
import java.time.ZoneId;
import org.jspecify.annotations.Nullable;

/** The settings that a {@link Learner} is built from. A channel's {@code Model} gives them. */
public interface LearnerSpec {
  FilterSpec filter();

  int mseWindow();

  double sensitivity();

  double coverage();

  boolean seasons();

  ZoneId zone();

  @Nullable ForecastSpec forecast();
}
