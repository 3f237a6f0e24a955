package io.tapline.learner;

import io.tapline.alarm.Detector;
import io.tapline.filter.Rule;
import io.tapline.filter.Shape;
import io.tapline.forecast.ForecastSpec;
import io.tapline.forecast.Forecaster;
import io.tapline.forecast.Outlook;
import io.tapline.season.Seasons;
import io.tapline.state.SavedSections;
import io.tapline.state.StateSection;
import io.tapline.state.StateWriter;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The parts of a {@link Learner} that know the time: its seasons, and its forecasts. */
final class Foresight {
  private final Seasons seasons;

  /**
   * The seasons of the filter's errors, beside an x. The effect of a strong x would blur those of
   * the value.
   */
  private final @Nullable Seasons errorSeasons;

  private final @Nullable Forecaster forecaster;

  /** If not, the seasons serve only forecasts, and those do not depend on the filter. */
  private final boolean joinsFilter;

  /** The filter's latest prediction. */
  private double filter;

  private Foresight(LearnerSpec model, Shape shape, boolean joinsFilter) {
    this.joinsFilter = joinsFilter;
    ForecastSpec forecast = model.forecast();
    seasons = new Seasons(model.seasons(), model.zone(), forecast == null ? null : forecast::steps);
    errorSeasons = joinsFilter && shape.width() > 0 ? new Seasons(true, model.zone(), null) : null;
    forecaster = forecast == null ? null : new Forecaster(forecast, model.coverage(), seasons);
  }

  /** Null if the model has no use for the time. */
  static @Nullable Foresight of(LearnerSpec model, Shape shape) {
    boolean joinsFilter =
        model.seasons() && model.filter().rule() == Rule.AUTO && model.filter().usesOwnPast(shape);
    return joinsFilter || model.forecast() != null
        ? new Foresight(model, shape, joinsFilter)
        : null;
  }

  /** The filter's prediction of the sample after the last value, improved if it may be. */
  double predict(long time, double filterPrediction, double last) {
    filter = filterPrediction;
    if (!joinsFilter) {
      seasons.predict(time, last, last);
      return filter;
    }
    double error = errorSeasons == null ? 0 : errorSeasons.predict(time, 0, 0);
    return seasons.predict(time, filter + error, last);
  }

  /** How many times its usual size the error of that prediction is likely to be. */
  double widening() {
    if (errorSeasons != null && seasons.model() == null) {
      return errorSeasons.widening();
    }
    return joinsFilter ? seasons.widening() : 1;
  }

  /** Tells a detector what the season makes usual for that sample, unless an x has a say in it. */
  void inform(Detector detector) {
    if (joinsFilter && errorSeasons == null) {
      detector.expect(seasons.usual(), seasons.cyclesSeen());
    }
  }

  void learn(double value, boolean moving, boolean frozen) {
    if (errorSeasons != null) {
      errorSeasons.learn(Double.isNaN(filter) ? 0 : value - filter, moving, !frozen);
    }
    if (seasons.learn(value, moving, !frozen) && forecaster != null) {
      forecaster.learn(value, moving);
    }
  }

  /** The time of the latest sample that was not late. */
  long latest() {
    return seasons.clock().latest();
  }

  Optional<Outlook> forecast() {
    return forecaster == null ? Optional.empty() : forecaster.forecast();
  }

  /** About how many more bytes it may come to save. */
  int roomToGrow() {
    return seasons.roomToGrow()
        + (errorSeasons == null ? 0 : errorSeasons.roomToGrow())
        + (forecaster == null ? 0 : forecaster.roomToGrow());
  }

  void save(StateWriter out) {
    StateSection.SEASONS.write(out, seasons::save);
    if (errorSeasons != null) {
      StateSection.ERROR_SEASONS.write(out, errorSeasons::save);
    }
    if (forecaster != null) {
      StateSection.FORECASTER.write(out, forecaster::save);
    }
  }

  void load(SavedSections saved) {
    saved.read(StateSection.SEASONS, seasons::load);
    if (errorSeasons != null) {
      saved.read(StateSection.ERROR_SEASONS, errorSeasons::load);
    }
    if (forecaster != null) {
      saved.read(StateSection.FORECASTER, forecaster::load);
    }
  }
}
