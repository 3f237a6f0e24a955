package io.tapline.mse;

import io.tapline.state.StateReader;
import io.tapline.state.StateWriter;
import java.util.Arrays;

/**
 * The mean of the latest squared residuals, in constant amortised time and with no subtraction, so
 * that it cannot drift and a spike leaves no trace.
 *
 * <p>A ring is filled in laps. Slots before the cursor hold this lap's squares, whose sum is kept.
 * Each slot from the cursor on holds the sum of the last lap's squares from that slot to the end,
 * which is just the part of that lap still in the window.
 *
 * <p>Only the page of the ring that has the cursor is held here. {@link MsePageStore} keeps the
 * others.
 */
public final class RollingMse {
  /** Part of the state's format. */
  static final int PAGE_SLOTS = 128;

  private final int window;
  private final MsePageStore pages;
  private final double[] slots;
  private int cursor;
  private boolean full;
  private double lapSum;

  public RollingMse(int window, MsePageStore pages) {
    this.window = window;
    this.pages = pages;
    slots = new double[Math.min(window, PAGE_SLOTS)];
  }

  public void add(double residual) {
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
  public double mean() {
    return (lapSum + slots[cursor % PAGE_SLOTS]) / (full ? window : cursor);
  }

  /** Frees the pages of a window that is no longer wanted. */
  public static void discard(int window, MsePageStore pages) {
    if (window > PAGE_SLOTS) {
      pages.clear();
    }
  }

  /** Writes the slots in use: of the whole ring, or else of the cursor's page. */
  public void save(StateWriter out, boolean whole) {
    out.writeBoolean(whole);
    out.writeInt(cursor);
    out.writeBoolean(full);
    out.writeDouble(lapSum);
    for (int page = whole ? 0 : page(); page <= (whole ? lastPage() : page()); page++) {
      if (page == page()) {
        out.writeDoubles(slots, 0, used(page));
      } else if (used(page) > 0) {
        out.writeBytes(storedPage(page));
      }
    }
  }

  public void load(StateReader in) {
    boolean whole = in.readBoolean();
    cursor = in.readInt();
    full = in.readBoolean();
    lapSum = in.readDouble();
    for (int page = whole ? 0 : page(); page <= (whole ? lastPage() : page()); page++) {
      if (page == page()) {
        in.readDoubles(slots, 0, used(page));
      } else if (used(page) > 0) {
        pages.put(page, in.readBytes(used(page) * Double.BYTES));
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
    pages.put(from, out.take());
    if (full) {
      new StateReader(storedPage(to)).readDoubles(slots, 0, used(to));
    } else {
      Arrays.fill(slots, 0);
    }
  }

  private byte[] storedPage(int page) {
    byte[] bytes = pages.get(page);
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
