package io.tapline.group;

import io.tapline.state.StateReader;
import io.tapline.state.StateWriter;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a group expects of each member. Those in most frames share a joint model, and each of the
 * rest has a side fit. When one of the rest proves regular, a successor that includes it learns
 * beside the joint model, and takes over once it knows enough.
 */
final class Expectation {
  // Shares of the presence of the member that is most often there.
  private static final double JOINS = 0.75;
  private static final double LEAVES = 0.125;

  /** A successor needs half of what the model knows, and so many frames for each member. */
  private static final int FRAMES_PER_MEMBER = 16;

  /** A member's first move from 0 counts as so many deviations: trouble, but not the worst. */
  private static final double FIRST_MOVE = 100;

  /** A member has lost its ties if the others predict it so many times worse than they did. */
  private static final double SLACKER = 1.4;

  /** The square of a Gaussian error passes this about once in a million. */
  private static final double RARE_SQUARE = 24;

  private final List<Sensor> sensors;
  private final Evidence evidence;

  /** By member; null for those of the joint model, and for all until there is one. */
  private final List<@Nullable SideFit> fits = new ArrayList<>();

  private @Nullable FirstFrames firstFrames = new FirstFrames();
  private @Nullable JointModel model;
  private @Nullable JointModel successor;

  /** The caller keeps both in step with the members. The evidence is told when residuals change. */
  Expectation(List<Sensor> sensors, Evidence evidence) {
    this.evidence = evidence;
    this.sensors = sensors;
  }

  boolean exists() {
    return model != null;
  }

  void addMember() {
    for (SideFit fit : fits) {
      if (fit != null) {
        fit.addMember();
      }
    }
    fits.add(model == null ? null : new SideFit(fits.size() + 1));
  }

  void removeMember(int member) {
    fits.remove(member);
    for (SideFit fit : fits) {
      if (fit != null) {
        fit.removeMember(member);
      }
    }
    if (firstFrames != null) {
      firstFrames.remove(member);
    }
    if (model != null) {
      double[] before = Matrices.without(slacks(fits.size() + 1), member);
      model.remove(member, Worktable.ofThread());
      loosenSlackerThan(before);
    }
    if (successor != null) {
      successor.remove(member, Worktable.ofThread());
    }
  }

  void gap() {
    if (model != null) {
      model.gap();
    }
    if (successor != null) {
      successor.gap();
    }
  }

  /** The strength of a jump that noise alone gives now and then, since members move in unison. */
  double jumpInNoise() {
    return model == null
        ? 0
        : Evidence.jump(model.size() + RARE_SQUARE * model.unison(), model.size());
  }

  /** Takes a frame while there is no model yet. */
  void start(Worktable table) {
    JointModel first = collect(table);
    if (first != null) {
      adopt(first);
    }
  }

  /** Takes the frame on the table, and leaves every member's residuals there. */
  void judge(boolean gather, Worktable table) {
    if (model == null) {
      return;
    }
    for (int member = 0; member < fits.size(); member++) {
      table.leans[member] = fits.get(member) != null;
      if (sensors.get(member).hasWoken()) {
        model.assumeUnit(member, sensors.get(member).resolution() / FIRST_MOVE, table);
      }
    }
    if (successor != null) {
      successor.follow(table.values, gather, table);
    }
    model.follow(table.values, gather, table);
    model.judgeLevels(table);
    for (int member = 0; model.size() < fits.size() && member < fits.size(); member++) {
      SideFit fit = fits.get(member);
      if (fit != null) {
        table.clearResiduals(member);
        if (!Double.isNaN(table.values[member])) {
          fit.judge(member, sensors.get(member), model, fits, table);
        }
      }
    }
  }

  /** Ends the frame just judged. What learns at once does so only from a sound frame. */
  void follow(boolean sound, Worktable table) {
    if (model == null || model.size() == fits.size()) {
      return;
    }
    for (int member = 0; member < fits.size(); member++) {
      SideFit fit = fits.get(member);
      if (fit != null && !Double.isNaN(table.values[member])) {
        fit.follow(member, sensors.get(member), model, fits, sound, table);
      }
    }
    if (sound && firstFrames != null) {
      successor = collect(table);
    }
  }

  /** Throws away the frames that have not been learned yet. */
  void discard() {
    firstFrames = null;
    if (model != null) {
      model.moments().discard();
    }
    if (successor != null) {
      successor.moments().discard();
    }
  }

  /** Learns the waiting frames, each as so much of a frame. */
  void learn(double worth, Worktable table) {
    for (int i = 0; i < 2; i++) {
      JointModel one = i == 0 ? model : successor;
      if (one != null) {
        double frames = worth == 1 ? one.moments().weight() : worth * one.moments().waiting();
        one.merge(frames, RunningMoments.MEMORY, sensors, table);
      }
    }
  }

  /** Makes the waiting frames the larger part of what is normal. */
  void accept(Worktable table) {
    successor = null;
    if (model != null) {
      int frames = model.moments().waiting();
      model.merge(frames, frames / 2.0, sensors, table);
    }
    for (SideFit fit : fits) {
      if (fit != null) {
        fit.restart();
      }
    }
  }

  /** Moves members into and out of the joint model. */
  void review(Worktable table) {
    if (model == null) {
      return;
    }
    if (successor != null && isReady(successor, model)) {
      handOver(successor);
      successor = null;
      return;
    }
    double most = 0;
    for (int member = 0; member < fits.size(); member++) {
      most = Math.max(most, sensors.get(member).presence());
    }
    for (int member = 0; member < fits.size(); member++) {
      double presence = sensors.get(member).presence();
      if (fits.get(member) == null && presence < LEAVES * most) {
        double[] before = slacks(fits.size());
        model.drop(member, table);
        loosenSlackerThan(before);
        fits.set(member, new SideFit(fits.size()));
        evidence.reset(member);
      } else if (fits.get(member) != null && presence > JOINS * most) {
        firstFrames = firstFrames == null && successor == null ? new FirstFrames() : firstFrames;
      }
    }
  }

  long footprint() {
    long bytes = 100 + 4L * fits.size();
    for (SideFit fit : fits) {
      bytes += fit == null ? 0 : fit.footprint();
    }
    return bytes
        + (firstFrames == null ? 0 : firstFrames.footprint())
        + (model == null ? 0 : model.footprint())
        + (successor == null ? 0 : successor.footprint());
  }

  void save(StateWriter out) {
    out.writeBoolean(firstFrames != null);
    if (firstFrames != null) {
      firstFrames.save(out);
    }
    save(model, out);
    save(successor, out);
    for (SideFit fit : fits) {
      if (fit != null) {
        fit.save(out);
      }
    }
  }

  /** The members must have been added. */
  void load(StateReader in) {
    firstFrames = in.readBoolean() ? FirstFrames.load(in) : null;
    if (in.readBoolean()) {
      adopt(JointModel.load(in));
    }
    successor = in.readBoolean() ? JointModel.load(in) : null;
    for (SideFit fit : fits) {
      if (fit != null) {
        fit.load(in);
      }
    }
  }

  private static void save(@Nullable JointModel one, StateWriter out) {
    out.writeBoolean(one != null);
    if (one != null) {
      one.save(out);
    }
  }

  /** Gives a model once there are enough first frames for one. */
  private @Nullable JointModel collect(Worktable table) {
    FirstFrames frames = firstFrames;
    if (frames == null) {
      return null;
    }
    frames.add(table.values, fits.size());
    if (!frames.isFull()) {
      return null;
    }
    firstFrames = null;
    return frames.fit(sensors, table);
  }

  private static boolean isReady(JointModel next, JointModel present) {
    double half = present.size() == 0 ? 0 : present.moments().known() / 2;
    return next.moments().known() >= Math.max(half, FRAMES_PER_MEMBER * next.size());
  }

  private void handOver(JointModel next) {
    for (int member = 0; member < fits.size(); member++) {
      SideFit fit = fits.get(member);
      if (fit != null && next.place(member) >= 0) {
        evidence.loosen(member, fit.echo(sensors.get(member)));
      } else if (fit == null && next.place(member) < 0) {
        evidence.reset(member);
      }
    }
    double[] before = slacks(fits.size());
    adopt(next);
    loosenSlackerThan(before);
  }

  /** By member; NaN for those outside the joint model. */
  private double[] slacks(int members) {
    double[] slacks = new double[members];
    Arrays.fill(slacks, Double.NaN);
    for (int place = 0; model != null && place < model.size(); place++) {
      slacks[model.member(place)] = model.slack(place);
    }
    return slacks;
  }

  private void loosenSlackerThan(double[] before) {
    double[] now = slacks(before.length);
    for (int member = 0; member < now.length; member++) {
      if (now[member] > SLACKER * before[member]) {
        evidence.loosen(member, 1);
      }
    }
  }

  private void adopt(JointModel next) {
    model = next;
    for (int member = 0; member < fits.size(); member++) {
      boolean joint = next.place(member) >= 0;
      if (joint != (fits.get(member) == null)) {
        fits.set(member, joint ? null : new SideFit(fits.size()));
      }
    }
  }
}
