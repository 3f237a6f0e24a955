package io.tapline.group;

import io.tapline.episode.Symptom;
import io.tapline.state.StateReader;
import io.tapline.state.StateWriter;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;

/** A machine whose sensors all follow one speed of deviation 1, and a detector that watches it. */
final class Rig {
  /** Changes what a member reports in a frame, counted from the rig's first. */
  interface Twist {
    double apply(int frame, int member, double value);

    default Twist and(Twist next) {
      return (frame, member, value) -> next.apply(frame, member, apply(frame, member, value));
    }
  }

  /** One stretch of trouble, as it stood at its latest frame. */
  record Trouble(int from, int to, int culprit, Symptom symptom, double peak, boolean accepted) {}

  static final Twist SOUND = (frame, member, value) -> value;

  final List<Trouble> troubles = new ArrayList<>();
  GroupDetector detector;

  private final Random random = new Random(1);
  private double speed;
  private int frame;

  Rig(int members) {
    this(members, 1);
  }

  Rig(int members, double sensitivity) {
    detector = new GroupDetector(sensitivity);
    IntStream.range(0, members).forEach(member -> detector.addMember());
  }

  static Twist bias(int culprit, int from, int to, double size) {
    return (frame, member, value) ->
        member == culprit && frame >= from && frame < to ? value + size : value;
  }

  static Twist absent(int who, int from, int to) {
    return bias(who, from, to, Double.NaN);
  }

  static Twist slow(int who, int interval) {
    return (frame, member, value) -> member == who && frame % interval > 0 ? Double.NaN : value;
  }

  static Twist patchy(double shareMissing) {
    Random random = new Random(2);
    return (frame, member, value) -> random.nextDouble() < shareMissing ? Double.NaN : value;
  }

  Rig runTo(int end, Twist twist) {
    double[] values = new double[detector.members()];
    for (; frame < end; frame++) {
      speed = 0.8 * speed + 0.6 * random.nextGaussian();
      for (int member = 0; member < values.length; member++) {
        values[member] = twist.apply(frame, member, 50 + speed + 0.03 * random.nextGaussian());
      }
      boolean was = detector.inTrouble();
      detector.update(values);
      if (!(detector.severity() >= 0 && detector.severity() <= GroupDetector.MAX_SEVERITY)) {
        throw new AssertionError("severity " + detector.severity() + " in frame " + frame);
      }
      if (was || detector.inTrouble()) {
        note(was ? troubles.remove(troubles.size() - 1) : null);
      }
    }
    return this;
  }

  byte[] state() {
    StateWriter out = new StateWriter();
    detector.save(out);
    return out.take();
  }

  void restore(double sensitivity) {
    StateReader in = new StateReader(state());
    detector = new GroupDetector(sensitivity);
    detector.load(in);
  }

  private void note(Trouble before) {
    double[] blame = detector.blame();
    int culprit = 0;
    double sum = 0;
    for (int member = 0; member < blame.length; member++) {
      culprit = blame[member] > blame[culprit] ? member : culprit;
      sum += blame[member];
    }
    if (!(Math.abs(sum - 1) < 1e-9)) {
      throw new AssertionError("the blame sums to " + sum + " in frame " + frame);
    }
    troubles.add(
        new Trouble(
            before == null ? frame : before.from,
            frame,
            culprit,
            detector.symptom(),
            Math.max(before == null ? 0 : before.peak, detector.severity()),
            detector.accepted()));
  }
}
