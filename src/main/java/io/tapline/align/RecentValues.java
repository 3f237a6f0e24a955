package io.tapline.align;

import io.tapline.state.StateReader;
import io.tapline.state.StateWriter;

/** A source's latest values, so that a sample which comes late still finds the one of its time. */
final class RecentValues {
  static final int CAPACITY = 64;

  // Rings in order of arrival, so that a wrong clock's values soon leave.
  private final long[] times = new long[CAPACITY];
  private final double[] values = new double[CAPACITY];
  private int next;
  private int size;

  /** How many of the newest are in time order. */
  private int ordered;

  void add(long time, double value) {
    boolean inOrder = size == 0 || time >= times[slot(0)];
    ordered = inOrder ? Math.min(ordered + 1, CAPACITY) : 1;
    times[next] = time;
    values[next] = value;
    next = (next + 1) % CAPACITY;
    size = Math.min(size + 1, CAPACITY);
  }

  /** The slot of the latest value at or before a time; -1 if there is none. */
  int find(long time) {
    int best = -1;
    for (int age = 0; age < size && (best < 0 || ordered < size); age++) {
      int slot = slot(age);
      if (times[slot] <= time && (best < 0 || times[slot] > times[best])) {
        best = slot;
      }
    }
    return best;
  }

  long time(int slot) {
    return times[slot];
  }

  double value(int slot) {
    return values[slot];
  }

  void save(StateWriter out) {
    out.writeByte(size);
    for (int age = size - 1; age >= 0; age--) {
      out.writeLong(times[slot(age)]);
      out.writeDouble(values[slot(age)]);
    }
  }

  void load(StateReader in) {
    for (int left = in.readByte(); left > 0; left--) {
      add(in.readLong(), in.readDouble());
    }
  }

  private int slot(int age) {
    return Math.floorMod(next - 1 - age, CAPACITY);
  }
}
