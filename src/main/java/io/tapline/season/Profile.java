package io.tapline.season;

import io.tapline.state.StateReader;
import io.tapline.state.StateWriter;

/**
 * A periodic curve of zero mean, which runs straight between its knots. A knot changes only once
 * time has left its reach, so a reading holds nothing of the present period's visit to it.
 */
final class Profile {
  /** Puts a sample that falls on a knot after it, whatever the rounding. */
  private static final double NUDGE = 1e-6;

  private static final int[] NO_KNOTS = {};

  /**
   * How a profile learns: the share of an error that a knot takes is 2 / (periods + patience).
   *
   * @param mostKnots it has one for each sample in a period, up to this
   * @param leastRate the share never falls below this
   */
  record Habit(int mostKnots, double leastRate, double patience) {
    int knotsFor(double samples) {
      long count = Math.min(mostKnots, Math.round(samples));
      return count < 2 ? 0 : (int) count;
    }
  }

  private final Habit habit;

  /** Each is the upper half of a double: its whole range, to six digits. */
  private int[] knots = NO_KNOTS;

  private double perKnot;
  private double total;
  private double origin;
  private double knotsPerUnit;

  /** How many knots it has passed, which gaps do not count towards. */
  private int passed;

  /** The count of knots from the origin to the one before the present, and that knot's place. */
  private long index;

  private int left;

  // What the knots before and after the present have yet to take in.
  private double leftErrors;
  private float leftWeight;
  private double rightErrors;
  private float rightWeight;

  private double fraction;

  /** Starts with no knots, and reads 0. */
  Profile(Habit habit) {
    this.habit = habit;
  }

  /** Starts afresh, with its first knot at the present. */
  void start(double period, double samplesInPeriod, double now) {
    knots = new int[habit.knotsFor(samplesInPeriod)];
    perKnot = 1.0 / knots.length;
    knotsPerUnit = knots.length / period;
    origin = now;
    total = 0;
    passed = 0;
    index = 0;
    left = 0;
    leftErrors = 0;
    leftWeight = 0;
    rightErrors = 0;
    rightWeight = 0;
  }

  boolean exists() {
    return knots.length > 0;
  }

  /** Whether it has at least half the knots that it would be given now. */
  boolean suits(double samplesInPeriod) {
    return habit.knotsFor(samplesInPeriod) <= 2 * knots.length;
  }

  double period() {
    return knots.length / knotsPerUnit;
  }

  /** Takes a slightly different period, and keeps the present phase. */
  void retune(double period, double now) {
    origin = now - (now - origin) * period / period();
    knotsPerUnit = knots.length / period;
  }

  /** Keeps the phase although all times from now on are so much later. */
  void delay(double by) {
    origin += by;
  }

  /** The curve at any time. */
  double read(double time) {
    if (!exists()) {
      return 0;
    }
    double place = placeOf(time);
    double whole = Math.floor(place);
    return between(Math.floorMod((long) whole, knots.length), place - whole);
  }

  /** Makes a time the present, and reads the curve there. */
  double moveTo(double time) {
    if (!exists()) {
      return 0;
    }
    double place = placeOf(time);
    double whole = Math.floor(place);
    long next = (long) whole;
    if (next != index) {
      passKnot();
      if (next != index + 1) {
        passKnot();
        left = Math.floorMod(next, knots.length);
      }
      index = next;
    }
    fraction = place - whole;
    return between(left, fraction);
  }

  /** Shares an error of the present reading between the two knots around it. */
  void add(double error) {
    if (exists()) {
      double centred = error - total * perKnot;
      leftErrors += (1 - fraction) * centred;
      leftWeight += (float) (1 - fraction);
      rightErrors += fraction * centred;
      rightWeight += (float) fraction;
    }
  }

  void save(StateWriter out) {
    out.writeShort(knots.length);
    if (exists()) {
      out.writeInts(knots);
      out.writeDouble(total);
      out.writeDouble(origin);
      out.writeDouble(knotsPerUnit);
      out.writeShort(passed);
      out.writeLong(index);
      out.writeDouble(leftErrors);
      out.writeFloat(leftWeight);
      out.writeDouble(rightErrors);
      out.writeFloat(rightWeight);
    }
  }

  void load(StateReader in) {
    knots = new int[in.readShort()];
    if (exists()) {
      perKnot = 1.0 / knots.length;
      in.readInts(knots);
      total = in.readDouble();
      origin = in.readDouble();
      knotsPerUnit = in.readDouble();
      passed = in.readShort();
      index = in.readLong();
      left = Math.floorMod(index, knots.length);
      leftErrors = in.readDouble();
      leftWeight = in.readFloat();
      rightErrors = in.readDouble();
      rightWeight = in.readFloat();
    }
  }

  private double placeOf(double time) {
    return (time - origin) * knotsPerUnit + NUDGE;
  }

  private double between(int first, double share) {
    double start = knot(first);
    return start + share * (knot(after(first)) - start) - total * perKnot;
  }

  private void passKnot() {
    double age = Math.floor(passed * perKnot + NUDGE) + habit.patience;
    double rate = age * habit.leastRate < 2 ? 2 / age : habit.leastRate;
    double old = knot(left);
    double moved = old + rate * (leftWeight > 1 ? leftErrors / leftWeight : leftErrors);
    knots[left] = (int) ((Double.doubleToRawLongBits(moved) + (1L << 31)) >> 32);
    total += knot(left) - old;
    passed += passed < Short.MAX_VALUE ? 1 : 0;
    left = after(left);
    leftErrors = rightErrors;
    leftWeight = rightWeight;
    rightErrors = 0;
    rightWeight = 0;
  }

  private int after(int knot) {
    return knot + 1 == knots.length ? 0 : knot + 1;
  }

  private double knot(int at) {
    return Double.longBitsToDouble((long) knots[at] << 32);
  }
}
