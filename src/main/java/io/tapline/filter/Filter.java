package io.tapline.filter;

import io.tapline.state.SavedSections;
import io.tapline.state.StateWriter;
import java.util.Optional;

/**
 * One adaptive filter with its delay line. Each sample is one {@link #predict} followed by one
 * {@link #learn} or {@link #observe}, or else one {@link #skip}; none allocates. Numbers must be
 * finite and at most 1e100 in size. A filter is not thread-safe.
 */
public interface Filter {
  /**
   * Predicts the next value. NaN means that a self-tuning filter has seen nothing yet; a fixed-step
   * filter that has run away may return anything.
   */
  double predict(Step step);

  /** Adapts to the value that was just predicted. */
  void learn(double value);

  /** Takes the value that was just predicted into the history, and leaves the weights alone. */
  void observe(double value);

  /**
   * Moves past a sample whose value is missing, so that the delay line stays in step. The filter's
   * own prediction stands in for the value, and the last reference for one that is NaN.
   */
  void skip(Step step);

  /** A copy of the present weights, newest tap first. */
  double[] weights();

  /** What it adds to the weighted sum of its inputs, at the next sample. It may predict that. */
  default double intercept() {
    return 0;
  }

  /** Writes what the filter has learned, as sections. Called between samples. */
  void save(StateWriter out);

  /** Takes up what a filter saved whose spec this one's {@link FilterSpec#continues}. */
  void load(SavedSections saved);

  /** Which setting to change, and to what, now that the latest prediction has run away. */
  default String adviceOnDivergence() {
    return "";
  }

  /** What is wrong, if the settings keep the weights from fitting. Costs about one sample. */
  default Optional<String> fitWarning() {
    return Optional.empty();
  }
}
