package io.tapline.lab.tune;

import io.tapline.channel.Channel;
import io.tapline.channel.Event;
import io.tapline.channel.Model;
import io.tapline.channel.Result;
import io.tapline.lab.Convergence;
import java.util.OptionalLong;
import java.util.function.IntToDoubleFunction;

/**
 * How a candidate did on a series, run through a {@link Channel} as {@code replay} would run it.
 *
 * @param candidate what ran
 * @param settledMse over the second half; infinite if the filter diverged
 * @param overallMse over every sample but the first, for which {@code auto} has no prediction
 * @param samplesToConverge empty if it did not
 * @param bursts whether it diverged, or a residual was far larger than any value
 */
record Trial(
    Candidate candidate,
    double settledMse,
    double overallMse,
    OptionalLong samplesToConverge,
    boolean bursts) {
  /** Even a value that leaps from end to end of its range is missed by only twice its peak. */
  private static final double BURST_RATIO = 3;

  private static final int MAX_HALVINGS = 3;

  /**
   * Runs a candidate, and halves its step while it bursts. A burst that outlasts this is the data's
   * doing, as at an outlier in x, and then the largest step that did not diverge stands.
   *
   * @param level gives, for each sample, the loss that counts as converged
   */
  static Trial stable(
      Candidate candidate, Model given, RecordedChannel series, IntToDoubleFunction level) {
    Trial trial = run(candidate, given, series, level);
    Trial fallback = trial;
    for (int i = 0; i < MAX_HALVINGS && trial.bursts && !candidate.spec().selfTuning(); i++) {
      trial = run(trial.candidate.gentler(), given, series, level);
      fallback = fallback.diverged() ? trial : fallback;
    }
    return trial.bursts ? fallback : trial;
  }

  private static Trial run(
      Candidate candidate, Model given, RecordedChannel series, IntToDoubleFunction level) {
    Channel channel = new Channel(candidate.in(given));
    Convergence convergence = new Convergence();
    int settledFrom = settledFrom(series);
    double settled = 0;
    double overall = 0;
    double peakValue = 0;
    double peakResidual = 0;
    // RLS fits its first samples exactly, so it may be far out on the next, whatever its memory.
    int startedFrom = 2 * series.shape.inputs(candidate.spec().taps());
    for (int i = 0; i < series.size(); i++) {
      if (!(channel.process(series.sample(i)) instanceof Result result)) {
        continue;
      }
      if (result.event() == Event.DIVERGED) {
        double infinite = Double.POSITIVE_INFINITY;
        return new Trial(candidate, infinite, infinite, OptionalLong.empty(), true);
      }
      double loss = i == 0 ? 0 : result.residual() * result.residual();
      convergence.add(loss, level.applyAsDouble(i));
      overall += loss;
      peakValue = Math.max(peakValue, Math.abs(result.value()));
      peakResidual = i < startedFrom ? 0 : Math.max(peakResidual, Math.abs(result.residual()));
      settled += i < settledFrom ? 0 : loss;
    }
    return new Trial(
        candidate,
        settled / (series.results() - series.resultsBefore(settledFrom)),
        overall / (series.results() - 1),
        convergence.samples(),
        peakResidual > BURST_RATIO * peakValue);
  }

  /** The index at which the second half starts. */
  static int settledFrom(RecordedChannel series) {
    return series.size() / 2;
  }

  boolean diverged() {
    return Double.isInfinite(settledMse);
  }
}
