package io.tapline.range;

import static io.tapline.kernel.RobustScale.clamp;
import static io.tapline.kernel.RobustScale.toThe16th;

import io.tapline.state.StateReader;
import io.tapline.state.StateWriter;

/**
 * How many times a scale a range reaches below and above its centre. Each side has a tally that
 * rises by 1 - m at a miss and falls by m otherwise, m being the share of misses that is wanted.
 * Its factor grows without bound with the tally. So the tally stays bounded on any data, and the
 * share of misses over n samples exceeds m by at most a constant over n.
 */
public final class RangeFactors {
  /** The first factor over the logarithm of the share of misses: 2.1 mean errors for 90%. */
  private static final double FIRST_FACTOR = -0.91;

  /** The rate is meant for so many misses on each side, and is higher where they are rarer. */
  private static final double USUAL_MISSES = 0.05;

  private static final double MAX_SPEED_UP = 10;

  /** A factor of 0.001, below which a range that is never missed shrinks no further. */
  private static final float MIN_TALLY = -5.6f;

  private final double first;
  private final float step;
  private final float fall;
  private float below;
  private float above;

  /**
   * Starts with factors that suit most noise.
   *
   * @param rate the share by which a miss widens its side
   */
  public RangeFactors(double coverage, double rate) {
    double misses = (1 - coverage) / 2;
    step = (float) (rate * clamp(Math.sqrt(USUAL_MISSES / misses), 1, MAX_SPEED_UP));
    first = FIRST_FACTOR * StrictMath.log(1 - coverage);
    fall = (float) (step * misses);
  }

  public double lower(double centre, double scale) {
    return centre - factor(below) * scale;
  }

  public double upper(double centre, double scale) {
    return centre + factor(above) * scale;
  }

  /** Takes the value for which that range was given. */
  public void learn(double value, double lower, double upper) {
    below += (value < lower ? step : 0) - fall;
    above += (value > upper ? step : 0) - fall;
    // Misses that one side never has go to the other, or a biased prediction would cover too much.
    if (below < MIN_TALLY) {
      above = Math.max(MIN_TALLY, above + below - MIN_TALLY);
      below = MIN_TALLY;
    } else if (above < MIN_TALLY) {
      below = Math.max(MIN_TALLY, below + above - MIN_TALLY);
      above = MIN_TALLY;
    }
  }

  public void save(StateWriter out) {
    out.writeFloat(below);
    out.writeFloat(above);
  }

  public void load(StateReader in) {
    below = in.readFloat();
    above = in.readFloat();
  }

  private double factor(float tally) {
    return first * toThe16th(1 + tally / 16.0);
  }
}
