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
 */
record Trial(
    Candidate candidate, double settledMse, double overallMse, OptionalLong samplesToConverge) {

  /** The level gives, for each sample, the loss that counts as converged. */
  static Trial run(Candidate candidate, RecordedChannel series, IntToDoubleFunction level) {
    Channel channel = new Channel(Model.of(candidate.spec()));
    Convergence convergence = new Convergence();
    int settledFrom = settledFrom(series);
    double settled = 0;
    double overall = 0;
    for (int i = 0; i < series.size(); i++) {
      if (!(channel.process(series.sample(i)) instanceof Result result)) {
        continue;
      }
      if (result.event() == Event.DIVERGED) {
        double infinite = Double.POSITIVE_INFINITY;
        return new Trial(candidate, infinite, infinite, OptionalLong.empty());
      }
      double loss = i == 0 ? 0 : result.residual() * result.residual();
      convergence.add(loss, level.applyAsDouble(i));
      overall += loss;
      settled += i < settledFrom ? 0 : loss;
    }
    return new Trial(
        candidate,
        settled / (series.results() - series.resultsBefore(settledFrom)),
        overall / (series.results() - 1),
        convergence.samples());
  }

  /** The index at which the second half starts. */
  static int settledFrom(RecordedChannel series) {
    return series.size() / 2;
  }

  boolean diverged() {
    return Double.isInfinite(settledMse);
  }
}
