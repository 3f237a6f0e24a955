package io.tapline.channel;

import io.tapline.filter.StateReader;
import io.tapline.filter.StateWriter;
import java.util.Arrays;

/**
 * The mean of the latest squared residuals, in constant amortised time and with no subtraction, so
 * that it cannot drift and a spike leaves no trace.
 *
 * <p>A ring is filled in laps. Slots before the cursor hold this lap's squares, whose sum is kept.
 * Each slot from the cursor on holds the sum of the last lap's squares from that slot to the end,
 * which is just the part of that lap still in the window.
 *
 * <p>Only the page of the ring that has the cursor is held here. {@link Pages} keeps the others.
 */
final class RollingMse {
  /** Part of the state's format. */
  static final int PAGE_SLOTS = 128;

  private final int window;
  private final Pages shelf;
  private final double[] slots;
  private int cursor;
  private boolean full;
  private double lapSum;

  RollingMse(int window, Pages shelf) {
    this.window = window;
    this.shelf = shelf;
    slots = new double[Math.min(window, PAGE_SLOTS)];
  }

  void add(double residual) {
    double square = residual * residual;
    slots[cursor++ % PAGE_SLOTS] = square;
    lapSum += square;
    if (cursor == window) {
      endLap();
    } else if (cursor % PAGE_SLOTS == 0) {
      turn(page() - 1, page());
    }
  }

  /** NaN before the first residual. */
  double mean() {
    return (lapSum + slots[cursor % PAGE_SLOTS]) / (full ? window : cursor);
  }

  int window() {
    return window;
  }

  /** Frees the pages of a window that is no longer wanted. */
  static void discard(int window, Pages shelf) {
    if (window > PAGE_SLOTS) {
      shelf.clear();
    }
  }

  /** Writes the slots in use: of the whole ring, or else of the cursor's page. */
  void save(StateWriter out, boolean whole) {
    out.writeInt(cursor);
    out.writeBoolean(full);
    out.writeDouble(lapSum);
    for (int page = whole ? 0 : page(); page <= (whole ? lastPage() : page()); page++) {
      if (page == page()) {
        out.writeDoubles(slots, 0, used(page));
      } else if (used(page) > 0) {
        out.writeBytes(shelved(page));
      }
    }
  }

  void load(StateReader in, boolean whole) {
    cursor = in.readInt();
    full = in.readBoolean();
    lapSum = in.readDouble();
    for (int page = whole ? 0 : page(); page <= (whole ? lastPage() : page()); page++) {
      if (page == page()) {
        in.readDoubles(slots, 0, used(page));
      } else if (used(page) > 0) {
        shelf.put(page, in.readBytes(used(page) * Double.BYTES));
      }
    }
  }

  private void endLap() {
    full = true;
    double tail = 0;
    for (int page = lastPage(); page >= 0; page--) {
      for (int i = used(page) - 1; i >= 0; i--) {
        tail += slots[i];
        slots[i] = tail;
      }
      if (page > 0) {
        turn(page, page - 1);
      }
    }
    cursor = 0;
    lapSum = 0;
  }

  private void turn(int from, int to) {
    StateWriter out = new StateWriter(used(from) * Double.BYTES);
    out.writeDoubles(slots, 0, used(from));
    shelf.put(from, out.take());
    if (full) {
      new StateReader(shelved(to)).readDoubles(slots, 0, used(to));
    } else {
      Arrays.fill(slots, 0);
    }
  }

  private byte[] shelved(int page) {
    byte[] bytes = shelf.get(page);
    if (bytes == null) {
      throw new IllegalStateException(
          "this channel was restored without the pages of its MSE window");
    }
    return bytes;
  }

  private int page() {
    return cursor / PAGE_SLOTS;
  }

  private int lastPage() {
    return (window - 1) / PAGE_SLOTS;
  }

  /** How many slots of a page hold a number; 0 or less for none. */
  private int used(int page) {
    return Math.min(PAGE_SLOTS, (full ? window : cursor) - page * PAGE_SLOTS);
  }
}
