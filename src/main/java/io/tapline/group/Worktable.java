package io.tapline.group;

import static io.tapline.group.GroupDetector.MAX_MEMBERS;

/**
 * Numbers that matter only within one frame. All the groups of a thread share them, so they stay in
 * the processor's cache and add nothing to a group's size.
 */
final class Worktable {
  private static final ThreadLocal<Worktable> OF_THREAD = ThreadLocal.withInitial(Worktable::new);

  // By member.

  /** The frame, with NaN for the members that are missing. */
  final double[] values = new double[MAX_MEMBERS];

  // How far each member is from what was expected, in deviations; NaN if that is not known.
  final double[] givenAll = new double[MAX_MEMBERS];
  final double[] givenPast = new double[MAX_MEMBERS];
  final double[] givenOthers = new double[MAX_MEMBERS];

  // How much the squares of those count: 1, or less if they are of a kind that is seldom seen.
  final double[] trustGivenAll = new double[MAX_MEMBERS];
  final double[] trustGivenOthers = new double[MAX_MEMBERS];

  /** Whether it has a side fit, rather than a place in the joint model. */
  final boolean[] leans = new boolean[MAX_MEMBERS];

  /** For each sign, each member's part in it. */
  final double[][] parts = new double[Sign.COUNT][MAX_MEMBERS];

  // By sign.
  final double[] strengths = new double[Sign.COUNT];

  /** How many members have a say in the strengths. */
  int counted;

  // By place in the joint model.
  final double[] pair = new double[2 * MAX_MEMBERS];
  final double[] levels = new double[MAX_MEMBERS];
  final double[] errors = new double[MAX_MEMBERS];
  final double[] whitened = new double[MAX_MEMBERS];
  final double[] weights = new double[MAX_MEMBERS];

  // For Blanks.
  final int[] blanks = new int[2 * MAX_MEMBERS];
  final double[] solution = new double[2 * MAX_MEMBERS];
  int blankCount;

  private double[][] square = {};

  private Worktable() {}

  static Worktable ofThread() {
    return OF_THREAD.get();
  }

  void clearResiduals(int member) {
    givenAll[member] = Double.NaN;
    givenPast[member] = Double.NaN;
    givenOthers[member] = Double.NaN;
  }

  /** A member's parts in all the signs. */
  double allParts(int member) {
    double sum = 0;
    for (double[] ofSign : parts) {
      sum += ofSign[member];
    }
    return sum;
  }

  /** A matrix of at least this size, with whatever its last user left in it. */
  double[][] square(int size) {
    if (square.length < size) {
      square = new double[size][size];
    }
    return square;
  }
}
