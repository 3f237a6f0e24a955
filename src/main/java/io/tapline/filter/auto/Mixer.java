package io.tapline.filter.auto;

import static io.tapline.kernel.RobustScale.clip;
import static io.tapline.kernel.RobustScale.flush;
import static io.tapline.kernel.RobustScale.toThe16th;

import io.tapline.state.StateReader;
import io.tapline.state.StateWriter;

/**
 * Averages the forecasts of several experts, trusting each by its recent losses. An expert's share
 * is (t / (t + its excess over the least loss))^16: close to the exponential weights of online
 * learning at temperature t / 16, but exact in IEEE arithmetic and free of any unit.
 */
abstract sealed class Mixer permits Mixer.ByLoss, Mixer.ByRegret {
  /** Losses are sums over about 200 samples. */
  private static final double KEEP = 0.995;

  /** They halve at each sample instead while they stem from a far wilder past. */
  private static final double KEEP_WHEN_STALE = 0.5;

  /** That is when the temperature is this many times the square of every recent change. */
  private static final double STALE_RATIO = 1e4;

  /** Each expert's forecast of the value's next change, which the owner fills in. */
  final double[] forecasts;

  final double[] losses;
  double leastLoss;
  double temperature;

  /** The latest mixed forecast. */
  double mixed;

  private Mixer(int experts) {
    forecasts = new double[experts];
    losses = new double[experts];
  }

  final double mix() {
    double sum = 0;
    double total = 0;
    for (int expert = 0; expert < losses.length; expert++) {
      double trust = trust(expert);
      sum += trust * forecasts[expert];
      total += trust;
    }
    mixed = sum / total;
    return mixed;
  }

  /** Each expert's part in the mix; they add up to 1. */
  final double[] shares() {
    double[] shares = new double[losses.length];
    double total = 0;
    for (int expert = 0; expert < shares.length; expert++) {
      total += trust(expert);
    }
    for (int expert = 0; expert < shares.length; expert++) {
      shares[expert] = trust(expert) / total;
    }
    return shares;
  }

  /** Scores the forecasts against the change that came. */
  final void score(double change, Features features) {
    boolean stale = isNegligible(change);
    for (int age = 0; stale && age < features.history.taps; age++) {
      stale = isNegligible(features.rows[age]);
    }
    addLosses(change, stale);
  }

  /** Fades the losses, adds this sample's, and sets the least loss and the temperature. */
  abstract void addLosses(double change, boolean stale);

  /** Takes up only the temperature of a mixer that had other experts. */
  final void loadTemperature(StateReader in) {
    temperature = in.readDouble();
  }

  /** Gives a forecast next to no share, until it has earned one. */
  final void distrust(int expert) {
    losses[expert] = temperature;
  }

  final void save(StateWriter out) {
    out.writeDouble(temperature);
    out.writeDoubles(losses);
  }

  final void load(StateReader in) {
    temperature = in.readDouble();
    in.readDoubles(losses);
    findLeastLoss();
  }

  final void findLeastLoss() {
    double least = losses[0];
    for (double loss : losses) {
      least = loss < least ? loss : least;
    }
    leastLoss = least;
  }

  private double trust(int expert) {
    double excess = losses[expert] - leastLoss;
    return toThe16th(excess == 0 ? 1 : temperature / (temperature + excess));
  }

  private boolean isNegligible(double change) {
    return STALE_RATIO * change * change < temperature;
  }

  /** Judges each expert by its own squared errors, and so homes in on the best one. */
  static final class ByLoss extends Mixer {
    /** One sample adds at most this many times the least loss. */
    private static final double MAX_GROWTH = 20;

    ByLoss(int experts) {
      super(experts);
    }

    @Override
    void addLosses(double change, boolean stale) {
      double keep = stale ? KEEP_WHEN_STALE : KEEP;
      double cap = leastLoss > 0 ? MAX_GROWTH * leastLoss : Double.POSITIVE_INFINITY;
      for (int expert = 0; expert < losses.length; expert++) {
        double error = change - forecasts[expert];
        losses[expert] = flush(keep * losses[expert] + clip(error * error, cap));
      }
      findLeastLoss();
      temperature = leastLoss;
    }
  }

  /**
   * Judges each expert in part by the gradient of the mix's loss, as exponentiated gradient does.
   * An expert whose errors offset the others' then keeps a share, and the mix can beat them all.
   * The temperature is the mix's own loss, and no one sample counts for more than that.
   */
  static final class ByRegret extends Mixer {
    /** 1 would be an expert's own loss, which never blends, and 0 the gradient, which is noisy. */
    private static final double OWN_LOSS_SHARE = 0.5;

    ByRegret(int experts) {
      super(experts);
    }

    @Override
    void addLosses(double change, boolean stale) {
      // A sensor that is stuck for a while has not become calmer.
      double keep = stale && change != 0 ? KEEP_WHEN_STALE : KEEP;
      double error = change - mixed;
      double square = error * error;
      double weight = square > temperature && temperature > 0 ? temperature / square : 1;
      temperature = flush(keep * temperature + weight * square);
      for (int expert = 0; expert < losses.length; expert++) {
        double lead = forecasts[expert] - mixed;
        double regret = clip(weight * lead * (OWN_LOSS_SHARE * lead - 2 * error), temperature);
        losses[expert] = flush(keep * (losses[expert] - leastLoss) + regret);
      }
      findLeastLoss();
    }
  }
}
