package io.tapline.forecast;

import static io.tapline.kernel.RobustScale.clip;
import static io.tapline.kernel.RobustScale.flush;
import static io.tapline.kernel.RobustScale.toThe16th;
import static io.tapline.season.Remainder.LEVELS;
import static io.tapline.season.SeasonalModel.PATH_STEPS;

import io.tapline.state.StateReader;
import io.tapline.state.StateWriter;

/**
 * The horizons from 4^k to 4^(k+1) steps. It finds which of the {@link Guesses}, or the rolled
 * path, foresees the remainder that far, by keeping a snapshot of them until it is that old.
 */
final class HorizonBand {
  /** Losses cover so many snapshots. */
  private static final double MEMORY = 30;

  /** With fewer, a mix is partly chance, and yields to that of the band before. */
  private static final double MATURE = 20;

  /** A sample counts for less if its error is more than this many times the usual. */
  private static final double MAX_ERROR = 2.5;

  /** The larger this is, the more evidence it takes to trust one guess over another. */
  private static final double TEMPERATURE = 4;

  /** Before any evidence, a level is doubted by this for each factor of 4 from the horizon. */
  private static final double LEVEL_DOUBT = 0.02;

  /** A trend is doubted more, and the path less: its fit has learned from every sample. */
  private static final double TREND_DOUBT = 0.2;

  private static final double PATH_DOUBT = -0.07;

  /** A trend is followed for at most this many times as far as it has been checked. */
  private static final double TREND_REACH = 4;

  /** An offset, in scales, moves the mix to the median, which skewed signals have off the mean. */
  private static final double OFFSET_RATE = 0.01;

  private static final double OFFSET_LEAK = 0.4;

  /** The scale covers so many snapshots, in the first bands and then in all others. */
  private static final double[] SCALE_MEMORY = {80, 20, 10};

  /** After the first snapshot, that memory grows by this much for each. */
  private static final double SCALE_MEMORY_GROWTH = 0.25;

  private static final double MAX_ERROR_FOR_SCALE = 20;

  final double near;
  final double far;

  private final int index;

  /** Of the guesses, and then of the path if it reaches so far. */
  private final double[] losses;

  private final double[] shares;
  private double ownLoss;
  private double snapshots;

  /** The snapshots that the shares rest on. */
  private double weighed;

  private double offset;
  private double scale;
  private double scaleMemory;

  // The snapshot. Its path starts just past the near horizon.
  private double taken = Double.NEGATIVE_INFINITY;
  private final Guesses guesses = new Guesses();
  private final double[] path;

  HorizonBand(int index) {
    this.index = index;
    near = Math.scalb(1.0, 2 * index);
    far = 4 * near;
    path = new double[far <= PATH_STEPS ? (int) (far - near) : 0];
    losses = new double[Guesses.COUNT + (path.length > 0 ? 1 : 0)];
    shares = new double[losses.length];
  }

  /** The steps from the snapshot to a position. */
  double age(double position) {
    return position - taken;
  }

  boolean needsSnapshot(double position) {
    return age(position) > far + 0.5 || age(position) < 0;
  }

  void takeSnapshot(double position, Guesses present, double[] rolled) {
    weigh();
    weighed = snapshots;
    taken = position;
    guesses.copy(present);
    if (path.length > 0) {
      System.arraycopy(rolled, (int) near + 1, path, 0, path.length);
    }
  }

  /** The remainder that it expects so many steps after some guesses, given where a path leads. */
  double mix(Guesses from, double steps, double rolled) {
    // Measured from one of them, so that a constant stays exact.
    double base = from.at(0, 0);
    double sum = offset * scale + (path.length > 0 ? shares[Guesses.COUNT] * (rolled - base) : 0);
    for (int guess = 0; guess < Guesses.COUNT; guess++) {
      sum += shares[guess] * (from.at(guess, Math.min(steps, TREND_REACH * far)) - base);
    }
    return base + sum;
  }

  /** How much evidence its mix rests on, from 0 to 1. */
  double maturity() {
    return Math.min(1, weighed / MATURE);
  }

  /** Whether it has seen any errors yet. */
  boolean hasScale() {
    return scaleMemory > 0;
  }

  /** Their mean size. */
  double scale() {
    return scale;
  }

  /**
   * Scores the snapshot against the remainder that came, if it is of this band's age.
   *
   * @param errorFactor how many times their usual size errors are at this time of day
   */
  void score(double position, double remainder, double errorFactor) {
    double age = age(position);
    if (age <= near + 0.5 || age >= far + 0.5) {
      return;
    }
    double rolled = path.length > 0 ? path[(int) (age + 0.5 - near) - 1] : 0;
    double error = remainder - mix(guesses, age, rolled);
    double size = Math.abs(error);
    double part = 1 / (far - near);
    double keep = 1 - part / MEMORY;
    double most = snapshots > 1 && ownLoss > 0 ? MAX_ERROR * ownLoss / snapshots : size;
    double weight = size > most ? part * most / size : part;
    double target = remainder - offset * scale;
    for (int expert = 0; expert < losses.length; expert++) {
      double guess = expert < Guesses.COUNT ? guesses.at(expert, age) : rolled;
      losses[expert] = flush(keep * losses[expert] + weight * Math.abs(target - guess));
    }
    ownLoss = flush(keep * ownLoss + weight * size);
    snapshots = keep * snapshots + part;
    double pull = Math.signum(error) - OFFSET_LEAK * offset;
    offset = flush(offset + OFFSET_RATE * Math.sqrt(part) * pull);
    learnScale(size / errorFactor, part);
  }

  void save(StateWriter out) {
    out.writeDoubles(losses);
    out.writeDoubles(shares);
    out.writeDouble(ownLoss);
    out.writeDouble(snapshots);
    out.writeDouble(weighed);
    out.writeDouble(offset);
    out.writeDouble(scale);
    out.writeDouble(scaleMemory);
    out.writeDouble(taken);
    guesses.save(out);
    out.writeDoubles(path);
  }

  void load(StateReader in) {
    in.readDoubles(losses);
    in.readDoubles(shares);
    ownLoss = in.readDouble();
    snapshots = in.readDouble();
    weighed = in.readDouble();
    offset = in.readDouble();
    scale = in.readDouble();
    scaleMemory = in.readDouble();
    taken = in.readDouble();
    guesses.load(in);
    in.readDoubles(path);
  }

  private void learnScale(double size, double part) {
    scaleMemory =
        Math.min(
            scaleMemory + (scaleMemory < 1 ? part : SCALE_MEMORY_GROWTH * part),
            SCALE_MEMORY[Math.min(index, SCALE_MEMORY.length - 1)]);
    double tamed = scaleMemory > 1 && scale > 0 ? clip(size, MAX_ERROR_FOR_SCALE * scale) : size;
    scale = flush(scale + (tamed - scale) * part / scaleMemory);
  }

  /** Shares out trust as the filter's mixer does, more sharply as the evidence grows. */
  private void weigh() {
    double least = Double.MAX_VALUE;
    for (double loss : losses) {
      least = Math.min(least, loss);
    }
    double sharpness = ownLoss > 0 ? Math.sqrt(snapshots) / (TEMPERATURE * ownLoss) : 0;
    double total = 0;
    for (int expert = 0; expert < losses.length; expert++) {
      shares[expert] = toThe16th(1 / (1 + doubt(expert) + sharpness * (losses[expert] - least)));
      total += shares[expert];
    }
    for (int expert = 0; expert < shares.length; expert++) {
      shares[expert] /= total;
    }
  }

  private double doubt(int expert) {
    if (expert < LEVELS) {
      return LEVEL_DOUBT * Math.abs(expert - Math.min(index + 0.5, LEVELS - 1));
    }
    return expert < Guesses.COUNT ? TREND_DOUBT : PATH_DOUBT;
  }
}
