package io.tapline.group;

import static io.tapline.kernel.RobustScale.clip;

import io.tapline.state.StateReader;
import io.tapline.state.StateWriter;
import java.util.Arrays;
import java.util.List;

/**
 * How the members that are in most frames move together: one Gaussian over their last levels and
 * their changes since. A member's <i>place</i> is its index among these.
 */
final class JointModel {
  /** No level counts as more units from its mean, so that all squares stay finite. */
  private static final double MAX_UNITS = 1e60;

  /** A level is never taken as known better than this share of its variance. */
  static final double LEVEL_RIDGE = 0.01;

  /** The variance of rounding, in squared steps: about a twelfth. */
  static final double ROUNDING = 0.08;

  /** A change is a difference of levels, and needs its unit to be within reach of theirs. */
  private static final double LEAST_CHANGE_UNIT = 1e-5;

  // A member that has lost most of what predicted it leaves residuals of a kind that was never
  // measured. These are the worst factors: for its scale, and for its scale and a lasting error.
  private static final double UNMEASURED = 4;
  private static final double UNMEASURED_LASTING = 60;

  private final RunningMoments moments;
  private int[] members;

  /** The last frame by place, with NaN for what was missing. */
  private double[] previous;

  /** Of the levels, then of the changes. */
  private double[] units;

  private Ties ties;
  private long seed;

  /** Whether the latest frame lacked a member. Not saved. */
  private boolean incomplete;

  JointModel(int[] members) {
    this.members = members;
    moments = new RunningMoments(2 * members.length);
    previous = new double[members.length];
    units = new double[2 * members.length];
    ties = new Ties(members.length);
    gap();
  }

  int size() {
    return members.length;
  }

  int member(int place) {
    return members[place];
  }

  /** Negative if the member has none. */
  int place(int member) {
    return Arrays.binarySearch(members, member);
  }

  RunningMoments moments() {
    return moments;
  }

  /** The level that counts as 0. */
  double centre(int place) {
    return moments.mean(place) + moments.mean(size() + place);
  }

  double unit(int place) {
    return units[place];
  }

  double unison() {
    return ties.unison();
  }

  /** The deviation of a member's level, given the others. */
  double slack(int place) {
    return units[place] * ties.givenOthers(place, 1);
  }

  void gap() {
    Arrays.fill(previous, Double.NaN);
  }

  /** Takes a frame, and leaves each member's residuals given the past on the table. */
  void follow(double[] values, boolean learn, Worktable table) {
    int size = size();
    double[] pair = table.pair;
    int missing = 0;
    int missingBefore = 0;
    for (int i = 0; i < size; i++) {
      double value = values[members[i]];
      double perUnit = 1 / units[i];
      missing += Double.isNaN(value) ? 1 : 0;
      missingBefore += Double.isNaN(previous[i]) ? 1 : 0;
      pair[i] = inUnits(previous[i] - moments.mean(i), perUnit);
      pair[size + i] = inUnits(value - centre(i), perUnit);
      table.levels[i] = pair[size + i];
    }
    incomplete = missing > 0;
    boolean filled = missing + missingBefore > 0;
    if (filled) {
      ties.expectBlanks(moments, units, table);
      ties.pairBlanks().fill(pair, table);
    }
    double surprise = judgeChanges(values, filled, table);
    if (learn && missing < size) {
      if (filled) {
        seed = ties.pairBlanks().scatter(pair, seed, table);
      }
      // A frame far outside the usual ones teaches no more than one at their edge.
      double edge = 4.0 * (size + 4);
      gather(pair, edge / Math.max(edge, surprise));
    }
  }

  /** Leaves the residuals given the others on the table. Comes straight after {@link #follow}. */
  void judgeLevels(Worktable table) {
    if (incomplete) {
      ties.levelBlanks().fill(table.levels, table);
    }
    for (int i = 0; i < size(); i++) {
      if (Double.isNaN(previous[i])) {
        table.whitened[i] = 0;
        table.givenOthers[members[i]] = Double.NaN;
        continue;
      }
      table.whitened[i] = ties.whitenedLevel(i, table.levels);
      double residual = ties.givenOthers(i, table.whitened[i]);
      double left = incomplete ? ties.levelBlanks().shareLeft(i, table) : 1;
      table.givenOthers[members[i]] = incomplete ? residual / Math.sqrt(left) : residual;
      table.trustGivenOthers[members[i]] = trust(left, UNMEASURED_LASTING);
    }
  }

  /** The variance that missing members leave in a weighted sum of the levels just judged. */
  double doubt(double[] weights, Worktable table) {
    return incomplete ? ties.levelBlanks().doubt(weights, table) : 0;
  }

  /** As {@link RunningMoments#merge}, and then solves anew. */
  void merge(double frames, double mostKept, List<Sensor> sensors, Worktable table) {
    moments.merge(frames, mostKept);
    int size = size();
    for (int i = 0; i < size; i++) {
      double step = sensors.get(members[i]).resolution();
      double levels = Math.max(moments.covariance(i, i), 0);
      double changes = Math.max(moments.covariance(size + i, size + i), 0);
      units[i] = Math.sqrt(levels + LEVEL_RIDGE * (levels + step * step));
      units[size + i] =
          Math.max(Math.sqrt(changes + ROUNDING * step * step), LEAST_CHANGE_UNIT * units[i]);
    }
    ties.solve(moments, units, table);
  }

  /** Gives a member that had never moved a unit, until a merge gives it a better one. */
  void assumeUnit(int member, double unit, Worktable table) {
    int place = place(member);
    if (place >= 0 && unit > units[place]) {
      units[place] = unit;
      units[size() + place] = unit;
      ties.solve(moments, units, table);
    }
  }

  /** Forgets a member, and keeps all that is known of the others. */
  void drop(int member, Worktable table) {
    int place = place(member);
    if (place >= 0) {
      moments.remove(size() + place);
      moments.remove(place);
      units = Matrices.without(Matrices.without(units, size() + place), place);
      previous = Matrices.without(previous, place);
      members = Arrays.stream(members).filter(other -> other != member).toArray();
      ties = new Ties(size());
      ties.solve(moments, units, table);
    }
  }

  /** Drops a member that has left the group, so that those after it move up. */
  void remove(int member, Worktable table) {
    drop(member, table);
    Arrays.setAll(members, i -> members[i] > member ? members[i] - 1 : members[i]);
  }

  long footprint() {
    return 100 + 28L * size() + moments.footprint() + ties.footprint();
  }

  void save(StateWriter out) {
    out.writeInt(size());
    out.writeInts(members);
    moments.save(out);
    out.writeDoubles(previous);
    out.writeDoubles(units);
    out.writeLong(seed);
  }

  static JointModel load(StateReader in) {
    JointModel model = new JointModel(new int[in.readInt()]);
    in.readInts(model.members);
    model.moments.load(in);
    in.readDoubles(model.previous);
    in.readDoubles(model.units);
    model.seed = in.readLong();
    model.ties.solve(model.moments, model.units, Worktable.ofThread());
    return model;
  }

  /** Gives the squared distance of the whole frame from what the last one implied. */
  private double judgeChanges(double[] values, boolean filled, Worktable table) {
    int size = size();
    for (int i = 0; i < size; i++) {
      double change = (table.pair[size + i] - table.pair[i]) * (units[i] / units[size + i]);
      table.errors[i] = change - ties.expectedChange(i, table.pair);
    }
    double surprise = 0;
    for (int i = 0; i < size; i++) {
      int member = members[i];
      double whitened = ties.whitenedError(i, table.errors);
      surprise += whitened * table.errors[i];
      table.givenAll[member] = ties.givenAll(i, whitened);
      table.givenPast[member] = ties.givenPast(i, table.errors[i]);
      table.trustGivenAll[member] = 1;
      if (Double.isNaN(values[member] + previous[i])) {
        table.givenPast[member] = Double.NaN;
      }
      if (Double.isNaN(values[member])) {
        table.givenAll[member] = Double.NaN;
      } else if (filled) {
        double left = ties.pairBlanks().shareLeft(size + i, table);
        table.givenAll[member] /= Math.sqrt(left);
        table.trustGivenAll[member] = trust(left, UNMEASURED);
      }
      previous[i] = values[member];
    }
    return surprise;
  }

  private void gather(double[] pair, double weight) {
    int size = size();
    for (int i = 0; i < size; i++) {
      pair[size + i] = clip((pair[size + i] - pair[i]) * units[i], 4 * Sensor.MAX_VALUE);
      pair[i] = clip(pair[i] * units[i], 4 * Sensor.MAX_VALUE);
    }
    moments.add(pair, weight);
  }

  private static double inUnits(double deviation, double perUnit) {
    double level = deviation * perUnit;
    return Math.abs(level) > MAX_UNITS ? Math.copySign(MAX_UNITS, level) : level; // Keeps NaN.
  }

  private static double trust(double shareLeft, double worst) {
    return shareLeft >= 0.5 ? 1 : 1 / (1 + worst * (1 - 2 * shareLeft));
  }
}
