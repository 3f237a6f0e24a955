package io.tapline.kernel;

import java.util.Random;

/**
 * The inner loops of the self-tuning filters. Every row that they are given is {@link #padded} with
 * zeros, so no loop has a tail. Sums are plain Java, which is quicker at the usual lengths and
 * fixes their order, so both twins give the same bits at any vector width and in any JIT tier.
 *
 * <p>One update is {@link #normalise}, then {@link #findSlopes} and {@link #step} for each filter
 * on those features. What passes between them is scratch space that belongs to the thread, so that
 * thousands of channels taken in turn share the same few cache lines.
 */
public abstract sealed class SelfTuningKernel permits ScalarTuningKernel, VectorTuningKernel {
  /** How many squares a scale averages. */
  public static final double SCALE_MEMORY = 256;

  /** A square counts for at most this many times the scale: five standard deviations. */
  public static final double SCALE_CLIP = 25;

  /** Squares below this count as nothing, which keeps every ratio of scales finite. */
  public static final double TINY = 1e-200;

  /** The most that a number can be, in units of its scale. */
  public static final double MAX_UNITS = 1e6;

  /** The most that a weight can be, once feature and target have unit scale. */
  static final double MAX_WEIGHT = 8;

  /** The doubles in the widest vector. */
  private static final int GROUP = 8;

  /** The work is the features in 1.25 million default samples. */
  static final Handover HANDOVER = new Handover(50_000_000, SelfTuningKernel::exercise);

  private static final ThreadLocal<SelfTuningKernel> OF_THREAD =
      ThreadLocal.withInitial(SelfTuningKernel::first);

  /** The padded length of the rows in the update under way. */
  int length;

  /** h, 1/h and X = f/h for each feature f; all 0 until the feature has moved. */
  double[] scales = {};

  double[] inverses = {};
  double[] units = {};

  /** v, the weights on X, and J, the slope of the link at v. */
  double[] unitWeights = {};

  double[] slopes = {};

  /** J X^2. */
  double[] energies = {};

  private double[] spare = {};

  SelfTuningKernel() {}

  /** The calling thread's instance, for an update of so many features. See {@link Handover}. */
  public static SelfTuningKernel ofThread(int features) {
    SelfTuningKernel kernel = OF_THREAD.get();
    if (kernel instanceof ScalarTuningKernel && HANDOVER.isOverFor(features)) {
      kernel = VectorTuningKernel.newKernel();
      OF_THREAD.set(kernel);
    }
    return kernel;
  }

  /** The length of a row that holds {@code count} numbers. */
  public static int padded(int count) {
    return (count + GROUP - 1) & -GROUP;
  }

  /** The dot product of two padded rows. */
  public static double dot(double[] a, int aFrom, double[] b, int bFrom, int count) {
    double first = 0;
    double second = 0;
    for (int i = aFrom, j = bFrom; i < aFrom + count; i += GROUP, j += GROUP) {
      first += (a[i] * b[j] + a[i + 1] * b[j + 1]) + (a[i + 2] * b[j + 2] + a[i + 3] * b[j + 3]);
      second +=
          (a[i + 4] * b[j + 4] + a[i + 5] * b[j + 5]) + (a[i + 6] * b[j + 6] + a[i + 7] * b[j + 7]);
    }
    return first + second;
  }

  /**
   * Updates the scale of each feature that moved, and divides the features by their scales.
   *
   * @param movedFrom where in {@code features} a row starts that is 0 for those that did not move
   * @param rows starts with a row of mean squares, then a row of how many squares each averages
   */
  public final void normalise(
      double[] features, int from, int movedFrom, double[] rows, int count) {
    length = count;
    if (units.length < count) {
      scales = new double[count];
      inverses = new double[count];
      units = new double[count];
      unitWeights = new double[count];
      slopes = new double[count];
      energies = new double[count];
    }
    trackScales(features, from, movedFrom, rows);
  }

  /** The largest size of X. */
  public final double largestUnit() {
    return FixedStepKernel.largestSize(units, 0, length);
  }

  /**
   * Finds v = w h / (the target's scale) and J = sqrt(curvature v^2 + floor^2). Curvature is 1 for
   * the link v = floor sinh z, and 0 for a straight one.
   */
  public abstract void findSlopes(
      double[] rows, int weightsFrom, double inverseTargetScale, double curvature, double floor);

  /** The sum of J X^2. */
  public final double energy() {
    return sum(energies);
  }

  /** The sum of J, before a {@link #step} or after it. Each padding entry counts as the floor. */
  public final double slopeSum() {
    return sum(slopes);
  }

  /** The sum of v X. */
  public final double output() {
    return dot(unitWeights, 0, units, 0, length);
  }

  /** The sum of the sizes of v. */
  public final double weightNorm() {
    double norm = 0;
    for (int i = 0; i < length; i++) {
      norm += Math.abs(unitWeights[i]);
    }
    return norm;
  }

  /** X, which is the direction of a plain step. Valid until the next {@link #normalise}. */
  public final double[] units() {
    return units;
  }

  /**
   * Moves each z by asinh D, where D is {@code gain} times the direction, and stores the new
   * weights in raw units. The addition theorem of sinh does that with no logarithm or exponential.
   */
  public abstract void step(
      double[] rows,
      int weightsFrom,
      double[] direction,
      int directionFrom,
      double gain,
      double curvature,
      double targetScale);

  /**
   * Sets entry (i, j) of a matrix to {@code keep} times itself plus {@code gain * x[i] * x[j]}, for
   * j &lt;= i &lt; {@code count}. Entries above the diagonal are left with no meaning.
   *
   * @param stride the padded length of the matrix's rows
   */
  public abstract void addOuterProduct(
      double[] matrix, int stride, int count, double keep, double gain, double[] x, int from);

  /** At least {@code count} doubles with any contents, which are the caller's until it returns. */
  public final double[] spare(int count) {
    if (spare.length < count) {
      spare = new double[count];
    }
    return spare;
  }

  /** The loop of {@link #normalise}. */
  abstract void trackScales(double[] features, int from, int movedFrom, double[] rows);

  private static SelfTuningKernel first() {
    return new ScalarTuningKernel();
  }

  /** An update of a default filter's length, on the vector twin. */
  private static Runnable exercise() {
    SelfTuningKernel kernel = VectorTuningKernel.newKernel();
    int count = 3 * GROUP;
    double[] features = new Random(1).doubles(count).toArray();
    double[] rows = new double[3 * count];
    double[] matrix = new double[count * count];
    return () -> {
      kernel.normalise(features, 0, 0, rows, count);
      kernel.findSlopes(rows, 2 * count, 1, 1, 1);
      kernel.step(rows, 2 * count, kernel.units, 0, 1, 1, 1);
      kernel.addOuterProduct(matrix, count, GROUP + 1, 0, 1, features, 0);
    };
  }

  private double sum(double[] row) {
    double sum = 0;
    for (int i = 0; i < length; i += GROUP) {
      sum +=
          ((row[i] + row[i + 1]) + (row[i + 2] + row[i + 3]))
              + ((row[i + 4] + row[i + 5]) + (row[i + 6] + row[i + 7]));
    }
    return sum;
  }
}
