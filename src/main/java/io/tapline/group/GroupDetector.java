package io.tapline.group;

import io.tapline.episode.Judgement;
import io.tapline.episode.Symptom;
import io.tapline.state.StateReader;
import io.tapline.state.StateWriter;
import java.util.ArrayList;
import java.util.List;

/**
 * Judges the sensors of one machine together. Each frame is held against an {@link Expectation},
 * the residuals are weighed as {@link Evidence}, and trouble begins when that passes its {@link
 * Bars}. Frames are learned a block at a time, and never while trouble lasts.
 */
public final class GroupDetector implements Judgement {
  public static final int MAX_MEMBERS = 128;

  /** The least frames in a block. A large group takes more, since a block costs its size cubed. */
  private static final int BLOCK = 64;

  /** Peaks count after so many frames have been judged. */
  private static final int SETTLED = 128;

  /** Trouble can begin once that is so, and so many frames have come. */
  private static final int WARM_UP = 300;

  /** Trouble ends after so many frames in a row with scores below this. */
  private static final int CALM_FRAMES = 8;

  private static final double CALM_SCORE = 0.8;

  /** Trouble that has lasted so many frames is the new normal. */
  private static final int ACCEPTED_AFTER = 1000;

  /** The objects that every group has, and those of each member. */
  private static final int FIXED_BYTES = 420;

  private static final int MEMBER_BYTES = 124;

  private final List<Sensor> sensors = new ArrayList<>();
  private final Evidence evidence;
  private final Expectation expectation;
  private final Bars bars = new Bars();
  private final Blame blame = new Blame();
  private boolean frozen;
  private int frames;
  private int judged;

  /** The frames of the present block, or of the present trouble. */
  private int waiting;

  private int calm;
  private double severity;
  private boolean inTrouble;
  private boolean accepted;

  /** A higher sensitivity gives more alarms; 1 is the default. */
  public GroupDetector(double sensitivity) {
    evidence = new Evidence(sensitivity);
    expectation = new Expectation(sensors, evidence);
  }

  public int members() {
    return sensors.size();
  }

  /** Appends a member, which is judged after a warm-up of its own. */
  public void addMember() {
    if (members() == MAX_MEMBERS) {
      throw new IllegalStateException("a group has at most " + MAX_MEMBERS + " members");
    }
    sensors.add(new Sensor());
    expectation.addMember();
    evidence.addMember();
    blame.addMember();
  }

  /** Forgets a member. Those after it move up. */
  public void removeMember(int index) {
    sensors.remove(index);
    evidence.removeMember(index);
    expectation.removeMember(index);
    blame.removeMember(index);
  }

  /** Says that the next frame does not follow on from the last. */
  public void gap() {
    sensors.forEach(Sensor::gap);
    expectation.gap();
  }

  /** A frozen group learns nothing and accepts nothing. It still finishes its warm-up. */
  public void freeze(boolean frozen) {
    this.frozen = frozen;
  }

  /** Takes one value for each member, NaN for those that are not in this frame. */
  public void update(double[] values) {
    Worktable table = Worktable.ofThread();
    boolean learns = !frozen || !isWarm();
    for (int member = 0; member < members(); member++) {
      table.values[member] = sensors.get(member).take(values[member], learns && !inTrouble);
    }
    frames = Math.min(frames + 1, WARM_UP + 1);
    accepted = false;
    if (!expectation.exists()) {
      expectation.start(table);
      return;
    }
    expectation.judge(learns, table);
    evidence.weigh(sensors, learns && !inTrouble, table);
    judged = Math.min(judged + 1, SETTLED);
    judge(table);
    expectation.follow(learns && !inTrouble, table);
    if (learns) {
      learn(table);
    } else {
      evidence.forgetPeaks();
    }
    if (inTrouble && (calm >= CALM_FRAMES || (learns && waiting >= ACCEPTED_AFTER))) {
      endTrouble(learns, table);
    }
  }

  /** Whether trouble can begin. */
  public boolean isWarm() {
    return judged >= SETTLED && frames > WARM_UP;
  }

  @Override
  public double severity() {
    return severity;
  }

  @Override
  public boolean inTrouble() {
    return inTrouble;
  }

  @Override
  public boolean accepted() {
    return accepted;
  }

  @Override
  public Symptom symptom() {
    return blame.symptom();
  }

  /** Each member's share in the present trouble, or in the latest. The shares sum to 1. */
  public double[] blame() {
    return blame.shares();
  }

  /** About how many bytes of heap it takes. */
  public long footprint() {
    return FIXED_BYTES
        + (long) MEMBER_BYTES * members()
        + expectation.footprint()
        + evidence.footprint();
  }

  public void save(StateWriter out) {
    out.writeInt(members());
    sensors.forEach(sensor -> sensor.save(out));
    expectation.save(out);
    evidence.save(out);
    bars.save(out);
    blame.save(out);
    out.writeBoolean(frozen);
    out.writeInt(frames);
    out.writeInt(judged);
    out.writeInt(waiting);
    out.writeInt(calm);
    out.writeDouble(severity);
    out.writeBoolean(inTrouble);
    out.writeBoolean(accepted);
  }

  /** Takes up what was saved. This detector must be new, and keeps its own sensitivity. */
  public void load(StateReader in) {
    for (int left = in.readInt(); left > 0; left--) {
      addMember();
    }
    sensors.forEach(sensor -> sensor.load(in));
    expectation.load(in);
    evidence.load(in);
    bars.load(in);
    blame.load(in);
    frozen = in.readBoolean();
    frames = in.readInt();
    judged = in.readInt();
    waiting = in.readInt();
    calm = in.readInt();
    severity = in.readDouble();
    inTrouble = in.readBoolean();
    accepted = in.readBoolean();
  }

  private void judge(Worktable table) {
    double score = 0;
    int strongest = 0;
    for (int sign = 0; sign < Sign.COUNT; sign++) {
      double one = bars.score(sign, table.strengths[sign]);
      if (one > score) {
        score = one;
        strongest = sign;
      }
    }
    boolean begins = !inTrouble && score > 1 && isWarm();
    if (begins) {
      beginTrouble(strongest);
    }
    severity = isWarm() ? score : 0;
    if (inTrouble) {
      calm = score < CALM_SCORE ? calm + 1 : 0;
      if (score > 1) {
        blame.add(score, begins, sensors, table);
      }
      for (int sign = 0; sign < Sign.COUNT; sign++) {
        severity = Math.max(severity, bars.score(sign, evidence.fullStrength(sign, table)));
      }
      severity = Math.min(severity, MAX_SEVERITY);
    }
  }

  private void beginTrouble(int sign) {
    inTrouble = true;
    waiting = 0;
    blame.begin(sign);
    bars.forgetPeaks();
    expectation.discard(); // The frames just before may hold its beginning.
  }

  private void learn(Worktable table) {
    if (judged >= SETTLED) {
      bars.notePeaks(table.strengths);
    }
    if (++waiting >= Math.max(BLOCK, members()) && !inTrouble) {
      bars.endBlock(waiting, expectation.jumpInNoise());
      evidence.endBlock(judged >= SETTLED);
      expectation.learn(1, table);
      expectation.review(table);
      waiting = 0;
    }
  }

  private void endTrouble(boolean learns, Worktable table) {
    inTrouble = false;
    waiting = 0;
    accepted = calm < CALM_FRAMES;
    if (!learns) {
      expectation.discard();
      bars.forgetPeaks();
      return;
    }
    bars.endTrouble(accepted);
    evidence.endTrouble(accepted);
    if (accepted) {
      expectation.accept(table);
    } else {
      expectation.learn(0.25, table);
    }
  }
}
