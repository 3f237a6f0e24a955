package io.tapline.forecast;

import static io.tapline.season.SeasonalModel.PATH_STEPS;

import io.tapline.range.RangeFactors;
import io.tapline.range.Rounding;
import io.tapline.season.SampleClock;
import io.tapline.season.SeasonalModel;
import io.tapline.season.Seasons;
import io.tapline.state.StateReader;
import io.tapline.state.StateWriter;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * Forecasts a channel as its season at the time asked plus a mix of {@link Guesses}. Each {@link
 * HorizonBand} has its own mix and scale, and horizons between two bands take from both. Nothing
 * grows faster than a straight line, so no horizon can diverge.
 */
public final class Forecaster {
  /** They reach 16 million steps. Further horizons use the last. */
  private static final int MAX_BANDS = 12;

  /** Errors are taken to grow by this to a band that has seen none: noise by 1, a walk by 2. */
  private static final double UNSEEN_GROWTH = 1.5;

  /** A band's errors are typical of this far past its middle, in bands: 2.6 near horizons. */
  private static final double SCALE_PLACE = 0.2;

  /** The time of day says less of a forecast's errors than of those over one step. */
  private static final double ERROR_PATTERN_SHARE = 0.5;

  /** What six bands save. */
  private static final int USUAL_BYTES = 2700;

  private final ForecastSpec spec;
  private final double coverage;
  private final Seasons seasons;
  private final SampleClock clock;
  private final List<HorizonBand> bands = new ArrayList<>();
  private final List<RangeAudit> audits = new ArrayList<>();

  private final Guesses guesses = new Guesses();
  private int count;
  private double position;

  /** Until it has, its forecasts stop at 0, as a count, a flow or a power does. */
  private boolean hasBeenNegative;

  private record Estimate(double centre, double scale) {}

  public Forecaster(ForecastSpec spec, double coverage, Seasons seasons) {
    this.spec = spec;
    this.coverage = coverage;
    this.seasons = seasons;
    clock = seasons.clock();
  }

  /**
   * Takes a value that the seasons have just learned.
   *
   * @param moving false for a sensor that is stuck, which has not become calmer
   */
  public void learn(double value, boolean moving) {
    hasBeenNegative |= value < 0;
    SeasonalModel model = seasons.model();
    if (model == null || model.isNew()) {
      count = 0;
      bands.clear();
      audits.clear();
    }
    if (model == null) {
      return;
    }
    double reach = Math.max(PATH_STEPS, spec.steps(clock.step()));
    while (bands.isEmpty() || (bands.size() < MAX_BANDS && last().far < reach)) {
      addBand();
    }
    guesses.learn(model.remainder(), Math.abs(clock.position() - position), count);
    count += count < Integer.MAX_VALUE ? 1 : 0;
    position = clock.position();
    double errorFactor = errorFactor(model, 0);
    double due = 0;
    for (int k = 0; k < bands.size(); k++) {
      HorizonBand band = bands.get(k);
      if (moving) {
        band.score(position, model.remainder().level(0), errorFactor);
      }
      audits.get(k).judge(band.age(position), value);
      due = band.needsSnapshot(position) ? band.far : due;
    }
    if (due > 0) {
      takeSnapshots(model, model.path((int) Math.min(PATH_STEPS, due)));
    }
  }

  /** Empty until the seasons have a model, or if the horizon is a time and samples have none. */
  public Optional<Outlook> forecast() {
    SeasonalModel model = seasons.model();
    double steps = spec.steps(clock.step());
    if (model == null || bands.isEmpty() || steps == 0) {
      return Optional.empty();
    }
    double stride = Math.ceil(steps / ForecastSpec.MAX_ENTRIES);
    int entries = (int) Math.ceil(steps / stride);
    double[] path = model.path((int) Math.min(PATH_STEPS, steps));
    double[] values = new double[entries];
    double[] lower = new double[entries];
    double[] upper = new double[entries];
    for (int i = 0, k = 0; i < entries; i++) {
      double ahead = (i + 1) * stride;
      while (k + 1 < bands.size() && ahead > bands.get(k).far) {
        k++;
      }
      Estimate estimate = estimate(model, path, ahead);
      RangeFactors factors = audits.get(k).factors;
      double low = factors.lower(estimate.centre, estimate.scale);
      double high = factors.upper(estimate.centre, estimate.scale);
      values[i] = estimate.centre;
      lower[i] = floor(Rounding.down(low, high - low));
      upper[i] = Rounding.up(high, high - low);
    }
    return Optional.of(new Outlook(millis(stride * clock.step()), values, lower, upper));
  }

  /** About how many more bytes it may come to save. */
  public int roomToGrow() {
    return bands.isEmpty() ? USUAL_BYTES : 0;
  }

  public void save(StateWriter out) {
    guesses.save(out);
    out.writeInt(count);
    out.writeDouble(position);
    out.writeBoolean(hasBeenNegative);
    out.writeByte(bands.size());
    for (int k = 0; k < bands.size(); k++) {
      bands.get(k).save(out);
      audits.get(k).save(out);
    }
  }

  public void load(StateReader in) {
    guesses.load(in);
    count = in.readInt();
    position = in.readDouble();
    hasBeenNegative = in.readBoolean();
    for (int k = 0, saved = in.readByte(); k < saved; k++) {
      addBand();
      bands.get(k).load(in);
      audits.get(k).load(in);
    }
  }

  private HorizonBand last() {
    return bands.getLast();
  }

  private void addBand() {
    bands.add(new HorizonBand(bands.size()));
    audits.add(new RangeAudit(last().near, coverage));
  }

  /** The furthest band goes first, so that each range is made from bands that have their shares. */
  private void takeSnapshots(SeasonalModel model, double[] path) {
    for (int k = bands.size() - 1; k >= 0; k--) {
      if (bands.get(k).needsSnapshot(position)) {
        bands.get(k).takeSnapshot(position, guesses, path);
        RangeAudit audit = audits.get(k);
        for (int check = 0; check < RangeAudit.CHECKS; check++) {
          Estimate estimate = estimate(model, path, audit.steps(check));
          audit.note(check, estimate.centre, estimate.scale);
        }
      }
    }
  }

  /** Goes straight, in the logarithm of the horizon, from each band's middle to the next one's. */
  private Estimate estimate(SeasonalModel model, double[] path, double steps) {
    double rolled = path[(int) Math.min(path.length - 1, steps)];
    int exponent = Math.getExponent(steps);
    double place = (exponent - 2 + Math.scalb(steps, -exponent)) / 2;
    int k = Math.min((int) place, bands.size() - 1);
    double remainder = place < 0 ? rolled : remainder(k, steps, rolled);
    if (place > k && k + 1 < bands.size()) {
      HorizonBand next = bands.get(k + 1);
      remainder += (place - k) * next.maturity() * (next.mix(guesses, steps, rolled) - remainder);
    }
    return new Estimate(
        floor(model.seasonAhead(steps) + remainder),
        scaleAt(model, place - SCALE_PLACE) * errorFactor(model, steps));
  }

  private double scaleAt(SeasonalModel model, double place) {
    if (place < 0) {
      double toOneStep = place / (-0.5 - SCALE_PLACE);
      return scale(model, 0) + toOneStep * (model.errorSize() - scale(model, 0));
    }
    int k = Math.min((int) place, bands.size() - 1);
    double own = scale(model, k);
    return k + 1 < bands.size() ? own + (place - k) * (scale(model, k + 1) - own) : own;
  }

  /** A band that has checked few snapshots yields to the one before it. */
  private double remainder(int k, double steps, double rolled) {
    HorizonBand band = bands.get(k);
    double own = band.mix(guesses, steps, rolled);
    double trust = band.maturity();
    return k == 0 || trust == 1 ? own : own + (1 - trust) * (remainder(k - 1, steps, rolled) - own);
  }

  private double floor(double value) {
    return hasBeenNegative || value > 0 ? value : 0;
  }

  private double scale(SeasonalModel model, int k) {
    if (bands.get(k).hasScale()) {
      return bands.get(k).scale();
    }
    return k == 0
        ? Math.max(model.errorSize(), model.remainder().spread())
        : UNSEEN_GROWTH * scale(model, k - 1);
  }

  private static double errorFactor(SeasonalModel model, double steps) {
    return 1 + ERROR_PATTERN_SHARE * (model.errorFactorAhead(steps) - 1);
  }

  /** Whole, unless that would be off by more than a thousandth. */
  private static double millis(double step) {
    return step == 0 ? Double.NaN : step < 500 ? step : Math.rint(step);
  }
}
