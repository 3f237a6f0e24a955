package io.tapline.page;

import java.util.List;
import java.util.stream.IntStream;

/** The latest points of a channel, packed into a ring. */
public final class LatestPoints {
  /** What one point takes. */
  public static final int POINT_BYTES = Point.WIDTH * Double.BYTES;

  private double[] cells = {};
  private int oldest;
  private int size;

  /** Adds a point and keeps at most so many. It replaces any whose n is not below its own. */
  public void add(Point point, int capacity) {
    while (size > 0 && cells[start(size - 1)] >= point.n()) {
      size--;
    }
    if (size >= capacity) {
      oldest = start(size - capacity + 1) / Point.WIDTH;
      size = capacity - 1;
    }
    if (size == room() || room() > capacity) {
      resize(Math.min(capacity, 2 * size + 1));
    }
    point.copyTo(cells, start(size++));
  }

  /** Keeps at most so many, and gives back the memory. */
  public void limitTo(int capacity) {
    if (room() > capacity) {
      resize(capacity);
    }
  }

  /** Oldest first. */
  public List<Point> toList() {
    return IntStream.range(0, size).mapToObj(i -> Point.at(cells, start(i))).toList();
  }

  private void resize(int room) {
    double[] next = new double[room * Point.WIDTH];
    int kept = Math.min(size, room);
    for (int i = 0; i < kept; i++) {
      System.arraycopy(cells, start(size - kept + i), next, i * Point.WIDTH, Point.WIDTH);
    }
    cells = next;
    oldest = 0;
    size = kept;
  }

  private int room() {
    return cells.length / Point.WIDTH;
  }

  private int start(int index) {
    return (oldest + index) % room() * Point.WIDTH;
  }
}
