package io.tapline.page;

import com.fasterxml.jackson.core.JsonGenerator;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/**
 * A channel's points in rows. At first each is a row of its own. When there are too many,
 * neighbours merge, and a row holds the least and the greatest numbers of a stretch. A stretch ends
 * at a gap in time, unless gaps are so many that only the longer ones can be kept.
 */
public final class Trace {
  /** Few enough numbers for any page, and the fewest that a trace is limited to. */
  public static final int MIN_NUMBERS = 256;

  /** Up to 131,072 points are kept one by one. */
  public static final int MAX_NUMBERS = 1 << 20;

  /** Of a trace that is thinned anyway: a dozen rows for each pixel. */
  private static final int MAX_STRETCHES = 16_384;

  private static final int WIDTH = Point.WIDTH;

  /** A gap is so many usual steps. */
  private static final double GAP = 5;

  private static final int STEPS_AVERAGED = 16;

  private double[] high = {};

  /** The same array as {@link #high} until it is thinned. */
  private double[] low = high;

  /** The length of the gap before each row; 0 for none. */
  private float[] gaps = {};

  private int rows;
  private int limit;
  private long span = 1;
  private long inLastRow;
  private double lastTime = Double.NaN;
  private double usualStep;
  private int steps;

  /** Keeps at most so many numbers. */
  public Trace(int limit) {
    this.limit = limit;
  }

  public static Trace of(List<Point> points) {
    Trace trace = new Trace(MAX_NUMBERS);
    points.forEach(trace::add);
    return trace;
  }

  public void add(Point point) {
    float gap = gapBefore(point.time());
    if (rows > 0 && inLastRow < span && gap == 0) {
      double[] numbers = new double[WIDTH];
      point.copyTo(numbers, 0);
      widen(rows - 1, numbers, numbers, 0);
      inLastRow++;
      return;
    }
    while (rows >= maxRows()) {
      thin();
    }
    if (rows == gaps.length) {
      resize(Math.min(maxRows(), 2 * rows + 2));
    }
    point.copyTo(high, rows * WIDTH);
    point.copyTo(low, rows * WIDTH);
    gaps[rows++] = gap;
    inLastRow = 1;
  }

  /** Lowers the limit, and gives back the memory. */
  public void limitTo(int numbers) {
    limit = numbers;
    while (rows > maxRows()) {
      thin();
    }
    resize(Math.min(gaps.length, maxRows()));
  }

  /** How many numbers it holds. */
  public int numbers() {
    return rows * WIDTH * (isThinned() ? 2 : 1);
  }

  public boolean isThinned() {
    return span > 1;
  }

  /** Writes each column as the Base64 of little-endian doubles, so that no number is rounded. */
  public void write(JsonGenerator json) throws IOException {
    json.writeStartObject();
    json.writeNumberField("span", span);
    int[] afterGaps = IntStream.range(0, rows).filter(row -> gaps[row] > 0).toArray();
    json.writeFieldName("afterGaps");
    json.writeArray(afterGaps, 0, afterGaps.length);
    writeColumns(json, "high", high);
    if (isThinned()) {
      writeColumns(json, "low", low);
    }
    json.writeEndObject();
  }

  private void writeColumns(JsonGenerator json, String name, double[] cells) throws IOException {
    json.writeObjectFieldStart(name);
    for (int column = 0; column < WIDTH; column++) {
      ByteBuffer bytes = ByteBuffer.allocate(rows * Double.BYTES).order(ByteOrder.LITTLE_ENDIAN);
      boolean any = false;
      for (int at = column; at < rows * WIDTH; at += WIDTH) {
        bytes.putDouble(cells[at]);
        any |= !Double.isNaN(cells[at]);
      }
      if (any) {
        json.writeBinaryField(Point.COLUMNS.get(column), bytes.array());
      }
    }
    json.writeEndObject();
  }

  private float gapBefore(double time) {
    double step = time - lastTime;
    lastTime = time;
    if (!(step > 0)) {
      return 0;
    }
    boolean gap = steps > 1 && step > GAP * usualStep;
    steps = Math.min(steps + 1, STEPS_AVERAGED);
    usualStep += ((gap ? GAP * usualStep : step) - usualStep) / steps;
    return gap ? (float) step : 0;
  }

  private int maxRows() {
    return isThinned() ? Math.min(MAX_STRETCHES, limit / (2 * WIDTH)) : limit / WIDTH;
  }

  private void thin() {
    if (!isThinned()) {
      low = high.clone();
    }
    float[] sorted = Arrays.copyOf(gaps, rows);
    Arrays.sort(sorted);
    float longestBridged = sorted[rows - 1 - rows / 4];
    int merged = 0;
    for (int row = 0; row < rows; row++, merged++) {
      System.arraycopy(high, row * WIDTH, high, merged * WIDTH, WIDTH);
      System.arraycopy(low, row * WIDTH, low, merged * WIDTH, WIDTH);
      gaps[merged] = gaps[row] > longestBridged ? gaps[row] : 0;
      if (row + 1 < rows && gaps[row + 1] <= longestBridged) {
        widen(merged, low, high, ++row * WIDTH);
      }
    }
    rows = merged;
    span *= 2;
    inLastRow = span;
    resize(Math.max(rows, Math.min(gaps.length, maxRows())));
  }

  /** Leaves out a NaN on either side. */
  private void widen(int row, double[] lows, double[] highs, int from) {
    for (int column = 0, at = row * WIDTH; column < WIDTH; column++, at++) {
      if (highs[from + column] > high[at] || Double.isNaN(high[at])) {
        high[at] = highs[from + column];
      }
      if (lows[from + column] < low[at] || Double.isNaN(low[at])) {
        low[at] = lows[from + column];
      }
    }
  }

  private void resize(int room) {
    high = Arrays.copyOf(high, room * WIDTH);
    low = isThinned() ? Arrays.copyOf(low, room * WIDTH) : high;
    gaps = Arrays.copyOf(gaps, room);
  }
}
