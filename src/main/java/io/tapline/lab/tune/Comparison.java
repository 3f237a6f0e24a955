package io.tapline.lab.tune;

import io.tapline.channel.Model;
import io.tapline.filter.Shape;
import io.tapline.lab.TextTable;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.function.IntToDoubleFunction;
import java.util.stream.Collectors;

/** Every rule on one channel at equal steady-state MSE, and which of them to use. */
final class Comparison {
  /** A fit 60 dB below the signal counts as converged, even where there is no noise at all. */
  private static final double NOISE_FLOOR = 1e-6;

  /** {@code auto} follows a change of level or scale, so a rival must beat it by a clear margin. */
  private static final double CLEARLY_BETTER = 0.95;

  /** With more of the input's power in its mean, the offset is what holds gradient rules back. */
  private static final double OFFSET_SHARE = 0.9;

  private final RecordedChannel series;
  private final double misadjustment;
  private final double leastMse;
  private final double variance;
  private final double offsetShare;
  private final Burstiness burstiness;
  private final List<Trial> trials;

  Comparison(RecordedChannel series, Model given, Moments moments, double misadjustment) {
    int taps = given.filter().taps();
    this.series = series;
    this.misadjustment = misadjustment;
    BestFit fit = new BestFit(series, moments);
    leastMse = fit.leastMse;
    offsetShare = 1 - moments.inputVariance() / moments.inputPower();
    variance = moments.valueVariance();
    IntToDoubleFunction level = i -> (1 + 2 * misadjustment) * fit.loss(i) + NOISE_FLOOR * variance;
    burstiness = Burstiness.of(series, taps);
    double safe = Math.min(misadjustment, burstiness.safeMisadjustment());
    trials =
        Candidate.all(taps, moments, fit, misadjustment, safe).parallelStream()
            .map(candidate -> Trial.stable(candidate, given, series, level))
            .toList();
  }

  /**
   * Of the rules that settle about as low as any, the one with the least error overall. A rule that
   * predicts no better than the value's mean has learned nothing, whatever its rank.
   */
  Candidate choice() {
    Trial auto = trials.get(0);
    List<Trial> rivals =
        trials.stream()
            .skip(1)
            .filter(trial -> trial.settledMse() < CLEARLY_BETTER * variance)
            .filter(trial -> beats(trial, auto))
            .toList();
    double lowest = rivals.stream().mapToDouble(this::settled).min().orElse(0);
    return rivals.stream()
        .filter(trial -> settled(trial) <= (1 + misadjustment) * lowest)
        .min(Comparator.comparingDouble(Trial::overallMse))
        .orElse(auto)
        .candidate();
  }

  private boolean beats(Trial rival, Trial auto) {
    // An MSE over n samples is itself uncertain by sqrt(2 / n), so a short series needs more.
    double margin = Math.min(CLEARLY_BETTER, 1 - 2 * Math.sqrt(2.0 / Trial.settledFrom(series)));
    return settled(rival) < margin * settled(auto)
        || (settled(rival) <= (1 + misadjustment) * settled(auto)
            && rival.overallMse() < margin * auto.overallMse());
  }

  private double settled(Trial trial) {
    return trial.settledMse() + NOISE_FLOOR * variance;
  }

  /** The figures, as lines of text. */
  String describe() {
    TextTable table =
        new TextTable(
            "rule", "settings", "predicted MSE", "measured MSE", "overall MSE", "to converge");
    for (Trial trial : trials) {
      Candidate candidate = trial.candidate();
      table.add(
          candidate.spec().rule().label(),
          trial.diverged() ? "" : candidate.parameters(),
          candidate.spec().selfTuning() || trial.diverged()
              ? ""
              : TextTable.number((1 + candidate.misadjustment()) * leastMse),
          trial.diverged() ? "diverged" : TextTable.number(trial.settledMse()),
          trial.diverged() ? "" : TextTable.number(trial.overallMse()),
          trial.diverged() ? "" : TextTable.count(trial.samplesToConverge()));
    }
    return heading() + table + stabilityNote() + offsetNote();
  }

  private String heading() {
    Shape shape = series.shape;
    int taps = trials.get(0).candidate().spec().taps();
    String source =
        switch (shape.kind()) {
          case OWN_PAST -> taps + " taps of its own past";
          case REFERENCE -> taps + " taps of the reference signal";
          case REGRESSORS -> shape.width() + " regressors";
        };
    return String.format(
        Locale.ROOT,
        "%,d samples, predicted from %s.\nMeasured on n = %d to %d, where the best fixed weights"
            + " give an MSE of %s.\n",
        series.results(),
        source,
        series.firstN + series.resultsBefore(Trial.settledFrom(series)),
        series.firstN + series.results() - 1,
        TextTable.number(leastMse));
  }

  private String stabilityNote() {
    String lowered =
        trials.stream()
            .map(Trial::candidate)
            .filter(candidate -> candidate.misadjustment() < misadjustment)
            .map(candidate -> candidate.spec().rule().label())
            .collect(Collectors.joining(", "));
    if (lowered.isEmpty()) {
      return "";
    }
    return String.format(
        Locale.ROOT,
        "Steps lowered to stay stable: %s.\nThe input's loudest stretch has %.1f times its mean power.\n",
        lowered,
        burstiness.ratio());
  }

  private String offsetNote() {
    if (offsetShare < OFFSET_SHARE) {
      return "";
    }
    return "Most of the input's power is offset. All rules but auto and rls spend their step on it,"
        + "\nso they learn the rest slowly and may miss the prediction.\n";
  }
}
