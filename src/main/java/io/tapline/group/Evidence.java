package io.tapline.group;

import static io.tapline.group.Sign.ERRATIC;
import static io.tapline.group.Sign.JUMP;
import static io.tapline.group.Sign.OFFSET;
import static io.tapline.group.Sign.SPIKE;
import static io.tapline.kernel.RobustScale.clip;

import io.tapline.state.StateReader;
import io.tapline.state.StateWriter;
import java.util.Arrays;
import java.util.List;

/**
 * Turns the members' residuals into the strength of each {@link Sign}. A member's <i>part</i> in a
 * sign is a squared statistic over what is usual for that member, so about 1 while all is well.
 */
final class Evidence {
  /** The reports over which the two slow statistics are means. */
  private static final double OFFSET_SPAN = 8;

  private static final double ERRATIC_SPAN = 16;

  /** Each statistic's mean square in white noise, below which nothing counts as usual. */
  private static final double[] LEAST_USUAL = {1, 1, 2 / (2 * ERRATIC_SPAN - 1), lasting(0)};

  /** A residual's variance is taken as at least this share of what the model says. */
  private static final double LEAST_SCALE = 0.25;

  /** A mean of squares takes none as more than so many times what is usual. */
  private static final double TAME = 16;

  // Limits on residuals, so that one wild value does not linger.
  private static final double MAX_OFFSET = 20;
  private static final double MAX_SPIKE = 1000;

  /** Beyond any severity that is told, with a finite fourth power. */
  private static final double MAX_RESIDUAL = 1e30;

  /** With a limit on each part, a bar can rise above a switch that is thrown every day. */
  private static final double MAX_PART = 400;

  /** A sound member's parts all but never add up to this. */
  private static final double FAULTY_PARTS = 50;

  /** A member's own past peaks come to count as this part, rising at most so many times at once. */
  private static final double PART_OF_PEAK = 3.5 * 3.5;

  private static final double MAX_RISE = 4;

  /** A member counts after so many residuals and so many frames. */
  private static final int LEAST_JUDGED = 32;

  private static final int LEAST_AGE = 192;

  /** By now every mean has slowed to the group's memory. */
  private static final int MAX_JUDGED = 3 * RunningMoments.MEMORY;

  // A member's cells. USUAL and the peaks have one for each sign.
  private static final int JUDGED = 0;
  private static final int SCALE_ALL = 1;
  private static final int SCALE_PAST = 2;
  private static final int SCALE_OTHERS = 3;
  private static final int MEAN_EXCESS = 4;
  private static final int MEAN_OFFSET = 5;
  private static final int LAST_SPIKE = 6;
  private static final int USUAL = 7;
  private static final int PEAK = USUAL + Sign.COUNT;
  private static final int OLDER_PEAK = PEAK + Sign.COUNT;
  private static final int CELLS = OLDER_PEAK + Sign.COUNT;

  /** The count of members to the power 0.8: how the sum of their parts in a jump is discounted. */
  private static final double[] CROWD = new double[GroupDetector.MAX_MEMBERS + 1];

  static {
    Arrays.setAll(CROWD, count -> StrictMath.pow(count, 0.8));
  }

  private final double sensitivity;
  private float[] cells = {};

  Evidence(double sensitivity) {
    this.sensitivity = sensitivity;
  }

  void addMember() {
    cells = Arrays.copyOf(cells, cells.length + CELLS);
    reset(cells.length / CELLS - 1);
  }

  void removeMember(int member) {
    int at = member * CELLS;
    System.arraycopy(cells, at + CELLS, cells, at, cells.length - at - CELLS);
    cells = Arrays.copyOf(cells, cells.length - CELLS);
  }

  /** Starts a member's warm-up. */
  void reset(int member) {
    int at = member * CELLS;
    Arrays.fill(cells, at, at + CELLS, 0);
    Arrays.fill(cells, at + SCALE_ALL, at + SCALE_OTHERS + 1, 1);
    for (int sign = 0; sign < Sign.COUNT; sign++) {
      cells[at + USUAL + sign] = (float) LEAST_USUAL[sign];
    }
  }

  /**
   * Readies a member for residuals of another kind, with no new warm-up.
   *
   * @param echo the share of each residual that may still be there in the next
   */
  void loosen(int member, double echo) {
    int at = member * CELLS;
    cells[at + JUDGED] = Math.min(cells[at + JUDGED], LEAST_JUDGED);
    for (int scale = at + SCALE_ALL; scale <= at + SCALE_OTHERS; scale++) {
      cells[scale] = Math.max(cells[scale], 1);
    }
    cells[at + USUAL + OFFSET] = (float) Math.max(cells[at + USUAL + OFFSET], lasting(echo));
  }

  /** Reads the residuals on the table, and leaves the parts and strengths there. */
  void weigh(List<Sensor> sensors, boolean learn, Worktable table) {
    int members = sensors.size();
    table.counted = 0;
    boolean jointFault = false;
    for (int member = 0; member < members; member++) {
      if (!table.leans[member]) {
        weigh(member, sensors.get(member), learn, table);
        jointFault |= table.allParts(member) > FAULTY_PARTS;
      }
    }
    for (int member = 0; member < members; member++) {
      if (table.leans[member]) {
        if (jointFault) {
          // It is predicted from the joint model, so it seems wrong whenever one in that is.
          table.clearResiduals(member);
        }
        weigh(member, sensors.get(member), learn, table);
      }
    }
    for (int sign = 0; sign < Sign.COUNT; sign++) {
      table.strengths[sign] = strength(sign, table.parts[sign], members, table.counted, MAX_PART);
    }
  }

  private void weigh(int member, Sensor sensor, boolean learn, Worktable table) {
    int at = member * CELLS;
    if (sensor.isOverdue()) {
      calm(at);
    }
    if (sensor.hasResumed()) {
      table.givenAll[member] = Double.NaN;
    }
    measure(member, learn, table);
    if (cells[at + JUDGED] >= LEAST_JUDGED && sensor.age() >= LEAST_AGE && !sensor.isOverdue()) {
      table.counted++;
    } else {
      for (double[] parts : table.parts) {
        parts[member] = 0;
      }
    }
  }

  /** The strength of a sign in the frame just weighed, with no limit on a member's part. */
  double fullStrength(int sign, Worktable table) {
    return strength(sign, table.parts[sign], cells.length / CELLS, table.counted, Double.MAX_VALUE);
  }

  /** Gets used to the peaks of the block before this one, so that a growing fault outruns it. */
  void endBlock(boolean keepPeaks) {
    for (int at = 0; at < cells.length; at += CELLS) {
      for (int sign = 0; sign < Sign.COUNT; sign++) {
        double usual = cells[at + USUAL + sign];
        double wanted = Math.min(cells[at + OLDER_PEAK + sign] / PART_OF_PEAK, MAX_RISE * usual);
        cells[at + USUAL + sign] = (float) Math.max(usual, wanted);
        cells[at + OLDER_PEAK + sign] = keepPeaks ? cells[at + PEAK + sign] : 0;
        cells[at + PEAK + sign] = 0;
      }
    }
  }

  /** No member gets used to the peaks of trouble, so that its fault is found again. */
  void endTrouble(boolean accepted) {
    for (int at = 0; accepted && at < cells.length; at += CELLS) {
      calm(at);
    }
    forgetPeaks();
  }

  void forgetPeaks() {
    for (int at = 0; at < cells.length; at += CELLS) {
      Arrays.fill(cells, at + PEAK, at + CELLS, 0);
    }
  }

  long footprint() {
    return 40 + (long) Float.BYTES * cells.length;
  }

  void save(StateWriter out) {
    out.writeFloats(cells);
  }

  /** The members must have been added. */
  void load(StateReader in) {
    in.readFloats(cells);
  }

  private void calm(int at) {
    cells[at + MEAN_EXCESS] = 0;
    cells[at + MEAN_OFFSET] = 0;
    cells[at + LAST_SPIKE] = 0;
  }

  /** All but the jump keep their values between a member's reports. */
  private void measure(int member, boolean learn, Worktable table) {
    int at = member * CELLS;
    double fast = 0;
    double slow = 0;
    if (learn && !Double.isNaN(table.givenOthers[member])) {
      double judged = Math.min(cells[at + JUDGED] + 1, MAX_JUDGED);
      cells[at + JUDGED] = (float) judged;
      fast = Math.max(3 / (judged + 6), 1.0 / RunningMoments.MEMORY);
      slow = Math.max(1 / (judged + 200), 1.0 / RunningMoments.MEMORY);
    }
    double all = rescale(at + SCALE_ALL, table.givenAll[member], table.trustGivenAll[member], fast);
    double past = rescale(at + SCALE_PAST, table.givenPast[member], 1, fast);
    double others =
        rescale(at + SCALE_OTHERS, table.givenOthers[member], table.trustGivenOthers[member], fast);
    if (!Double.isNaN(all)) {
      follow(at + MEAN_EXCESS, Math.min(all * all, TAME) - 1, ERRATIC_SPAN);
      cells[at + LAST_SPIKE] = (float) all;
    }
    if (!Double.isNaN(others)) {
      follow(at + MEAN_OFFSET, clip(others, MAX_OFFSET), OFFSET_SPAN);
    }
    table.parts[SPIKE][member] = part(at, SPIKE, cells[at + LAST_SPIKE], slow);
    table.parts[JUMP][member] = part(at, JUMP, past, slow);
    table.parts[ERRATIC][member] = part(at, ERRATIC, Math.max(cells[at + MEAN_EXCESS], 0), slow);
    table.parts[OFFSET][member] = part(at, OFFSET, cells[at + MEAN_OFFSET], slow);
    if (Math.abs(others) > MAX_OFFSET) {
      table.parts[OFFSET][member] *= others * others / (MAX_OFFSET * MAX_OFFSET);
    }
    table.givenAll[member] = all;
    table.givenOthers[member] = others;
  }

  /** Corrects a residual by how large such residuals have really been, and learns that. */
  private double rescale(int cell, double residual, double trust, double rate) {
    if (Double.isNaN(residual)) {
      return residual;
    }
    double scale = cells[cell];
    double scaled = clip(residual, MAX_RESIDUAL) / Math.sqrt(scale);
    cells[cell] = (float) Math.max(grown(scale, scaled * scaled, rate * trust), LEAST_SCALE);
    return trust == 1 ? scaled : scaled * Math.sqrt(trust);
  }

  private void follow(int cell, double input, double span) {
    double mean = cells[cell] + (input - cells[cell]) / span;
    cells[cell] = Math.abs(mean) < 1e-20 ? 0 : (float) mean;
  }

  private double part(int at, int sign, double statistic, double rate) {
    if (Double.isNaN(statistic)) {
      return 0;
    }
    double square = statistic * statistic;
    double usual = cells[at + USUAL + sign];
    double part = square / usual;
    cells[at + USUAL + sign] = (float) Math.max(grown(usual, part, rate), LEAST_USUAL[sign]);
    // A jump is about how many members take part, so none is excused from it.
    if (sign != JUMP && square > cells[at + PEAK + sign]) {
      cells[at + PEAK + sign] = (float) Math.min(square, MAX_SPIKE * MAX_SPIKE);
    }
    return part * sensitivity;
  }

  private static double grown(double mean, double ratio, double rate) {
    return Math.min(mean * (1 + rate * (Math.min(ratio, TAME) - 1)), 1e30);
  }

  /** The mean square of the offset, if this share of each residual is still there in the next. */
  static double lasting(double echo) {
    double kept = echo * (1 - 1 / OFFSET_SPAN);
    return (1 + kept) / (1 - kept) / (2 * OFFSET_SPAN - 1);
  }

  /** The strength of a jump whose parts have this sum. */
  static double jump(double sum, int members) {
    return Math.sqrt(sum / CROWD[Math.max(members, 1)]);
  }

  /** A jump adds the parts up. In the other signs the largest part counts most. */
  private static double strength(int sign, double[] parts, int members, int counted, double limit) {
    double sum = 0;
    for (int member = 0; member < members; member++) {
      double part = Math.min(parts[member], limit);
      sum += sign == JUMP ? part : part * part;
    }
    return sign == JUMP
        ? jump(sum, counted)
        : Math.sqrt(Math.sqrt(sum / Math.sqrt(Math.max(counted, 1))));
  }
}
