package io.tapline.filter.auto;

import static io.tapline.filter.auto.History.LONGEST_LEVEL;

import io.tapline.filter.Step;
import io.tapline.filter.fit.NormalEquations;
import io.tapline.kernel.SelfTuningKernel;
import io.tapline.state.SavedSections;
import io.tapline.state.StateReader;
import io.tapline.state.StateSection;
import io.tapline.state.StateWriter;

/**
 * A robust least-squares fit of a gradient bank's target to a bounded number of {@link Features}.
 * It is solved whenever enough has changed.
 */
final class RobustRidgeFit extends NormalEquations implements Expert {
  /** With the levels and the target, these fill two vectors. */
  private static final int OWN_LAGS = 12;

  private static final int OWN_LAGS_BESIDE_X = 8;
  private static final int[] LEVELS = {0, 1, LONGEST_LEVEL};

  /** Cost is quadratic, so regressors that would need more features are left to the gradients. */
  private static final int MAX_INPUT_FEATURES = 32;

  // See NormalEquations for these four.
  private static final double MEMORY = 500;
  private static final double NOISE_MEMORY = 16;
  private static final double OUTLIER_SHARE = 0.05;
  private static final double SHRINKAGE = 0.3;

  /** The prior precision of a weight, for a feature and target of unit scale. */
  private static final double RIDGE = 5;

  /** The prior widens by this times the square of the last such weight, so large ones go free. */
  private static final double RELEVANCE = 30;

  /** The least ridge, relative to the diagonal, which keeps pivots far above rounding error. */
  private static final double MIN_RIDGE = 1e-11;

  /** It solves once this share of the target's energy is new, or after the longest wait. */
  private static final double NEWS_SHARE = 0.0625;

  private static final int LONGEST_WAIT = 32;

  private final Features all;

  /** Knows the target, and how large it has been. */
  private final GradientBank bank;

  private final StateSection section;

  /** For each entry after the target's, where its feature is. The likeliest come last. */
  private final int[] sources;

  private double news;
  private int waited;

  private RobustRidgeFit(Features all, GradientBank bank, StateSection section, int[] sources) {
    super(sources.length);
    this.all = all;
    this.bank = bank;
    this.section = section;
    this.sources = sources;
  }

  /** Predicts the next change from the channel's own past, and from x. */
  static RobustRidgeFit ofChanges(Features all, boolean reference, GradientBank changes) {
    int inputs = all.history.inputs;
    // A delay line's changes are differences of its deviations, and add nothing to them.
    int inputChanges = !reference && 2 * inputs <= MAX_INPUT_FEATURES ? inputs : 0;
    int[] sources = withDeviations(all, inputChanges + LEVELS.length + lags(all));
    int entry = sources.length;
    for (int age = 0; age < lags(all); age++) {
      sources[--entry] = age;
    }
    for (int level : LEVELS) {
      sources[--entry] = all.levelGap(level);
    }
    for (int i = 0; i < inputChanges; i++) {
      sources[--entry] = all.inputChange(i);
    }
    return new RobustRidgeFit(all, changes, StateSection.RIDGE_FIT, sources);
  }

  /** Predicts the next deviation from the mean, from x alone. */
  static RobustRidgeFit ofDeviations(Features all, GradientBank deviations) {
    return new RobustRidgeFit(all, deviations, StateSection.RIDGE_FIT_OF_X, withDeviations(all, 0));
  }

  /** The sources of the regressors' deviations, and room for more after them. */
  private static int[] withDeviations(Features all, int room) {
    int count = all.history.inputs <= MAX_INPUT_FEATURES ? all.history.inputs : 0;
    int[] sources = new int[count + room];
    for (int i = 0; i < count; i++) {
      sources[count - 1 - i] = all.deviationsFrom + i;
    }
    return sources;
  }

  private static int lags(Features all) {
    return Math.min(all.history.taps, all.history.inputs == 0 ? OWN_LAGS : OWN_LAGS_BESIDE_X);
  }

  @Override
  public double predict(int forecast, Step step) {
    for (int i = 0; i < sources.length; i++) {
      set(i + 1, all.rows[sources[i]]);
    }
    return bank.toChange(estimate());
  }

  @Override
  public void learn(double value, SelfTuningKernel kernel) {
    // A stuck sensor has no noise, and would soon outweigh all that was learned.
    if (value == all.history.value(0) && stoodStill()) {
      return;
    }
    double target = bank.target(value);
    news += add(target, MEMORY, NOISE_MEMORY, OUTLIER_SHARE, kernel) * target * target;
    if (++waited == LONGEST_WAIT || news > NEWS_SHARE * meanSquare(0)) {
      solve(SHRINKAGE, kernel);
      news = 0;
      waited = 0;
    }
  }

  @Override
  public void addWeights(int forecast, double share, double[] mix) {
    bank.addBaseWeight(share, mix);
    for (int i = 0; i < sources.length; i++) {
      mix[sources[i]] += share * weight(i + 1);
    }
  }

  @Override
  public void save(StateWriter out) {
    section.write(out, this::write);
  }

  @Override
  public boolean load(SavedSections saved) {
    return saved.read(section, this::read);
  }

  @Override
  protected void writeSchedule(StateWriter out) {
    out.writeDouble(news);
    out.writeByte(waited);
  }

  @Override
  protected void readSchedule(StateReader in) {
    news = in.readDouble();
    waited = in.readByte();
  }

  @Override
  protected double ridge(int entry) {
    double energy = meanSquare(entry);
    double prior = meanSquare(0) + RELEVANCE * weight(entry) * (weight(entry) * energy);
    return energy == 0 ? 0 : energy * (MIN_RIDGE + RIDGE / (precision * prior));
  }

  private boolean stoodStill() {
    for (int age = lags(all) - 1; age >= 0; age--) {
      if (all.rows[age] != 0) {
        return false;
      }
    }
    return true;
  }
}
