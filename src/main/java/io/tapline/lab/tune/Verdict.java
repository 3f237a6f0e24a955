package io.tapline.lab.tune;

import io.tapline.channel.Model;

/**
 * What tuning one channel came to.
 *
 * @param series the channel's samples
 * @param given the user's model, of which the taps and all but the filter carry over
 * @param choice the filter to use; {@code auto} where the channel could not be tuned
 * @param text the figures, or why there are none
 * @param tuned whether the rules were compared
 */
record Verdict(RecordedChannel series, Model given, Candidate choice, String text, boolean tuned) {
  /** The least-squares fit takes time cubic in the inputs: some seconds at this many. */
  static final int MAX_INPUTS = 4096;

  /** With fewer, the fitted weights are mostly noise. */
  private static final int SAMPLES_FOR_EACH_INPUT = 4;

  private static final int MIN_SAMPLES = 100;

  static Verdict on(RecordedChannel series, Model given, double misadjustment) {
    int taps = given.filter().taps();
    int inputs = series.shape.inputs(taps);
    int needed = MIN_SAMPLES + SAMPLES_FOR_EACH_INPUT * inputs;
    if (inputs > MAX_INPUTS) {
      return untuned(series, given, "tune takes at most " + MAX_INPUTS + " taps, not " + inputs);
    }
    if (series.results() < needed) {
      String need = inputs + " weights need at least " + needed + " samples";
      return untuned(series, given, "it is too short; " + need + " and it has " + series.results());
    }
    Moments moments = new Moments(series, taps);
    if (!(moments.valueVariance() > 0)) {
      return untuned(series, given, "its value never changes");
    }
    if (!(moments.inputVariance() > 0)) {
      return untuned(series, given, "what it is predicted from never changes");
    }
    Comparison comparison = new Comparison(series, given, moments, misadjustment);
    return new Verdict(series, given, comparison.choice(), comparison.describe(), true);
  }

  private static Verdict untuned(RecordedChannel series, Model given, String why) {
    return new Verdict(series, given, Candidate.auto(given.filter().taps()), why, false);
  }

  /** This channel on the filter of another, whose name no pattern can tell from its own. */
  Verdict sharing(Model shared) {
    String note =
        tuned ? "No match pattern can tell this name from another's, so both get auto.\n" : "";
    return new Verdict(series, shared, Candidate.auto(shared.filter().taps()), text + note, tuned);
  }

  Model model() {
    return choice.in(given);
  }

  /** The text with its conclusion, as lines. */
  String describe() {
    return tuned
        ? text + "Use " + choice.spec().rule().label() + ".\n"
        : "Not tuned: " + text + ".\n";
  }
}
