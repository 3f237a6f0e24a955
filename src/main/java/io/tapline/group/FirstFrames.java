package io.tapline.group;

import static io.tapline.kernel.RobustScale.clamp;

import io.tapline.state.StateReader;
import io.tapline.state.StateWriter;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/** The frames from which a joint model starts. They are kept, so that wild values can be tamed. */
final class FirstFrames {
  private static final int LEAST_FRAMES = 64;
  private static final int FRAMES_PER_MEMBER = 3;

  /** A member is modelled if it has this share of the values of the one that has most. */
  private static final double REGULAR = 0.6;

  /** So many of a member's values may be wild at either end. */
  private static final int WILD = 2;

  /** Missing values are guessed anew so many times, each time by a better model. */
  private static final int REFITS = 6;

  /** Each member's values, with NaN where it was missing and in the room at the end. */
  private final List<double[]> columns = new ArrayList<>();

  private int count;

  void add(double[] values, int members) {
    while (columns.size() < members) {
      columns.add(new double[0]);
    }
    for (int member = 0; member < members; member++) {
      double[] column = columns.get(member);
      if (column.length <= count) {
        int filled = column.length;
        column = Arrays.copyOf(column, Math.max(count + 1, needed()));
        Arrays.fill(column, filled, column.length, Double.NaN);
        columns.set(member, column);
      }
      column[count] = values[member];
    }
    count++;
  }

  boolean isFull() {
    return count >= needed();
  }

  void remove(int member) {
    if (member < columns.size()) {
      columns.remove(member);
    }
  }

  JointModel fit(List<Sensor> sensors, Worktable table) {
    long most = columns.stream().mapToLong(column -> present(column).length).max().orElse(0);
    int[] members =
        IntStream.range(0, columns.size())
            .filter(member -> present(columns.get(member)).length > REGULAR * most)
            .toArray();
    Arrays.stream(members).forEach(member -> tame(columns.get(member)));
    JointModel model = new JointModel(members);
    gatherWithHeldValues(model);
    model.merge(count - 1, 0, sensors, table);
    boolean complete =
        Arrays.stream(members).allMatch(m -> present(columns.get(m)).length == count);
    double[] frame = new double[columns.size()];
    for (int refit = 0; refit < (complete ? 0 : REFITS); refit++) {
      model.gap();
      for (int row = 0; row < count; row++) {
        model.follow(frame(row, frame), true, table);
      }
      model.merge(count - 1, 0, sensors, table);
    }
    model.follow(frame(count - 1, frame), false, table);
    return model;
  }

  long footprint() {
    return 80
        + columns.stream().mapToLong(column -> 20L + Double.BYTES * (long) column.length).sum();
  }

  void save(StateWriter out) {
    out.writeInt(count);
    out.writeInt(columns.size());
    columns.forEach(column -> out.writeDoubles(column, 0, count));
  }

  static FirstFrames load(StateReader in) {
    FirstFrames frames = new FirstFrames();
    frames.count = in.readInt();
    for (int left = in.readInt(); left > 0; left--) {
      double[] column = new double[frames.count];
      in.readDoubles(column);
      frames.columns.add(column);
    }
    return frames;
  }

  private int needed() {
    return Math.max(LEAST_FRAMES, FRAMES_PER_MEMBER * columns.size()) + 1;
  }

  private double[] frame(int row, double[] frame) {
    Arrays.setAll(frame, member -> columns.get(member)[row]);
    return frame;
  }

  private void gatherWithHeldValues(JointModel model) {
    int size = model.size();
    double[] held = new double[size];
    for (int i = 0; i < size; i++) {
      held[i] = present(columns.get(model.member(i)))[0];
      model.moments().startAt(i, held[i]);
    }
    double[] deviations = new double[2 * size];
    for (int row = 1; row < count; row++) {
      for (int i = 0; i < size; i++) {
        double value = columns.get(model.member(i))[row];
        double next = Double.isNaN(value) ? held[i] : value;
        deviations[i] = held[i] - model.moments().mean(i);
        deviations[size + i] = next - held[i];
        held[i] = next;
      }
      model.moments().add(deviations, 1);
    }
  }

  private static void tame(double[] column) {
    double[] sorted = present(column);
    Arrays.sort(sorted);
    int wild = Math.min(WILD, (sorted.length - 1) / 2);
    double low = sorted[wild];
    double high = sorted[sorted.length - 1 - wild];
    for (int row = 0; row < column.length; row++) {
      if (!Double.isNaN(column[row])) {
        column[row] = clamp(column[row], 2 * low - high, 2 * high - low);
      }
    }
  }

  private static double[] present(double[] column) {
    return Arrays.stream(column).filter(value -> !Double.isNaN(value)).toArray();
  }
}
