package io.tapline.group;

import static io.tapline.kernel.RobustScale.clip;

import io.tapline.episode.Symptom;
import io.tapline.state.StateReader;
import io.tapline.state.StateWriter;
import java.util.ArrayList;
import java.util.List;

/** Whose the latest trouble is, and what it looks like in the member that is most to blame. */
final class Blame {
  /** A residual of so many deviations is a departure. */
  private static final double DEPARTURE = 3;

  /** No departure counts as larger in telling which way they lean. */
  private static final double MAX_DEPARTURE = 20;

  /** So few departures tell no more than the sign that began the trouble. */
  private static final int FEW = 4;

  /** Departures are a shift if their sum is this share of the sum of their sizes. */
  private static final double ONE_SIDED = 0.6;

  /** What is held against one member. */
  private static final class Charge {
    double guilt;
    double lean;
    double swing;
    int departures;
    boolean stuck;
  }

  private final List<Charge> charges = new ArrayList<>();
  private int firstSign;

  void addMember() {
    charges.add(new Charge());
  }

  void removeMember(int member) {
    charges.remove(member);
  }

  void begin(int sign) {
    firstSign = sign;
    charges.replaceAll(charge -> new Charge());
  }

  /** Takes a frame in which a sign was over its bar. */
  void add(double score, boolean first, List<Sensor> sensors, Worktable table) {
    double sum = 0;
    for (int member = 0; member < charges.size(); member++) {
      sum += table.allParts(member);
    }
    // Strong frames count most, and so does the first: later ones are predicted from the fault.
    double weight = (first ? 2 : 1) * score * score * score * score;
    for (int member = 0; member < charges.size(); member++) {
      Charge charge = charges.get(member);
      charge.guilt += weight * table.allParts(member) / sum;
      charge.stuck |= sensors.get(member).isStuck();
      double all = table.givenAll[member];
      double others = table.givenOthers[member];
      double residual = Math.abs(all) > Math.abs(others) ? all : others;
      if (Math.abs(residual) > DEPARTURE) {
        charge.lean += clip(residual, MAX_DEPARTURE);
        charge.swing += Math.min(Math.abs(residual), MAX_DEPARTURE);
        charge.departures = Math.min(charge.departures + 1, FEW + 1);
      }
    }
  }

  Symptom symptom() {
    Charge worst = null;
    for (int member = 0; member < charges.size(); member++) {
      Charge charge = charges.get(member);
      worst = worst == null || charge.guilt > worst.guilt ? charge : worst;
    }
    if (worst != null && worst.stuck) {
      return Symptom.STUCK;
    }
    if (worst != null && worst.departures > FEW) {
      return Math.abs(worst.lean) > ONE_SIDED * worst.swing ? Symptom.SHIFT : Symptom.NOISIER;
    }
    return switch (firstSign) {
      case Sign.OFFSET -> Symptom.SHIFT;
      case Sign.ERRATIC -> Symptom.NOISIER;
      default -> Symptom.SPIKE;
    };
  }

  /** Equal shares if nobody is to blame. */
  double[] shares() {
    double sum = charges.stream().mapToDouble(charge -> charge.guilt).reduce(0, Double::sum);
    return charges.stream()
        .mapToDouble(charge -> sum > 0 ? charge.guilt / sum : 1.0 / charges.size())
        .toArray();
  }

  void save(StateWriter out) {
    out.writeByte(firstSign);
    for (Charge charge : charges) {
      out.writeDouble(charge.guilt);
      out.writeDouble(charge.lean);
      out.writeDouble(charge.swing);
      out.writeByte(charge.departures);
      out.writeBoolean(charge.stuck);
    }
  }

  /** The members must have been added. */
  void load(StateReader in) {
    firstSign = in.readByte();
    for (Charge charge : charges) {
      charge.guilt = in.readDouble();
      charge.lean = in.readDouble();
      charge.swing = in.readDouble();
      charge.departures = in.readByte();
      charge.stuck = in.readBoolean();
    }
  }
}
