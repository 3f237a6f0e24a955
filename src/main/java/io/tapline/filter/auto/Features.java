package io.tapline.filter.auto;

import static io.tapline.filter.auto.History.LEVELS;
import static io.tapline.filter.auto.History.LONGEST_LEVEL;

import io.tapline.filter.Shape;
import io.tapline.kernel.RobustScale;
import io.tapline.kernel.SelfTuningKernel;
import java.util.Arrays;

/**
 * Describes a sample by differences, so that no offset matters. There are three padded rows:
 *
 * <pre>
 * changes     each past value less the one before; the last value less each level; x less last x
 * deviations  x less its mean or, with no x, each past value less the longest level
 * moved       for each change, 0 if the signal behind it stood still
 * </pre>
 */
final class Features {
  /** Keeps the impulse response of an unstable model finite. */
  private static final double MAX_RESPONSE = 1e300;

  final History history;
  final double[] rows;
  final int changeCount;
  final int deviationCount;
  final int deviationsFrom;
  final int movedFrom;

  private final int taps;
  private final boolean reference;

  /** The present regressors, or the reference signal's delay line. */
  private final double[] x;

  /** Whether a reference's delay line starts full of its first number, rather than of zeros. */
  private final boolean startsLevel;

  /** Takes the length of the channel's own history apart from that of a reference's delay line. */
  Features(int ownTaps, int referenceTaps, Shape shape, boolean startsLevel) {
    this.startsLevel = startsLevel;
    taps = ownTaps;
    reference = shape.kind() == Shape.Kind.REFERENCE;
    x = new double[reference ? referenceTaps : shape.width()];
    history = new History(taps, x.length);
    changeCount = inputChange(x.length);
    deviationCount = x.length > 0 ? x.length : taps;
    deviationsFrom = SelfTuningKernel.padded(changeCount);
    movedFrom = deviationsFrom + SelfTuningKernel.padded(deviationCount);
    int deviationsMovedTo = deviationsMovedFrom() + SelfTuningKernel.padded(deviationCount);
    rows =
        new double[Math.max(movedFrom + SelfTuningKernel.padded(changeCount), deviationsMovedTo)];
  }

  /** Where the last value less that level is. */
  int levelGap(int level) {
    return taps + level;
  }

  /** Where the change of that regressor is. */
  int inputChange(int input) {
    return taps + LEVELS + input;
  }

  /** Where the deviations' part of the moved row starts. */
  int deviationsMovedFrom() {
    return movedFrom + (x.length > 0 ? inputChange(0) : 0);
  }

  void describe(double[] given, int from) {
    for (int i = 0; i < x.length; i++) {
      double input = reference && i > 0 ? history.last(i - 1) : given[from + i];
      x[i] = Double.isNaN(input) ? history.last(i) : input;
      rows[inputChange(i)] = x[i] - history.last(i);
      rows[movedFrom + inputChange(i)] = x[i] - history.last(i);
      rows[deviationsFrom + i] = x[i] - history.mean(i);
    }
    double mean = history.level(LONGEST_LEVEL);
    for (int age = 0; age < taps; age++) {
      double value = history.value(age);
      double change = value - history.value(age + 1);
      rows[age] = change;
      rows[movedFrom + age] = change;
      if (x.length == 0) {
        rows[deviationsFrom + age] = value - mean;
      }
    }
    for (int level = 0; level < LEVELS; level++) {
      rows[levelGap(level)] = history.value(0) - history.level(level);
      rows[movedFrom + levelGap(level)] = rows[0];
    }
  }

  /** The number of the sample just described that a weight of {@link #explain} is for. */
  double input(int index) {
    return x.length == 0 ? history.value(index) : x[index];
  }

  /** Takes the sample just described, with its value, into the history. */
  void advance(double value) {
    if (reference && startsLevel && history.isEmpty()) {
      Arrays.fill(x, x[0]);
    }
    history.add(x, value);
  }

  /**
   * What the last value plus a weighted sum of the features comes to: the weights on the channel's
   * own past, the immediate effect of each regressor, or the response to an impulse in the
   * reference. The long means count as constants.
   */
  double[] explain(double[] weights) {
    double[] own = explainOwnPast(weights);
    if (x.length == 0) {
      return own;
    }
    double[] response = new double[x.length];
    for (int i = 0; i < x.length; i++) {
      double sum = weights[inputChange(i)] + weights[deviationsFrom + i];
      if (reference && i > 0) {
        sum -= weights[inputChange(i - 1)];
        for (int age = 0; age < Math.min(i, taps); age++) {
          sum += own[age] * response[i - 1 - age];
        }
      }
      response[i] = RobustScale.clip(sum, MAX_RESPONSE);
    }
    return response;
  }

  private double[] explainOwnPast(double[] weights) {
    double[] own = new double[taps];
    own[0] = 1 + weights[levelGap(LONGEST_LEVEL)];
    for (int age = 0; age < taps; age++) {
      own[age] += weights[age] - (age > 0 ? weights[age - 1] : 0);
      own[age] += x.length == 0 ? weights[deviationsFrom + age] : 0;
    }
    for (int level = 0; level < LONGEST_LEVEL; level++) {
      double remaining = weights[levelGap(level)];
      own[0] += remaining;
      for (int age = 0; age < taps; age++) {
        double part = remaining / History.span(level);
        own[age] -= part;
        remaining -= part;
      }
    }
    return own;
  }
}
