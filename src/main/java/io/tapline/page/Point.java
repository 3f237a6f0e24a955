package io.tapline.page;

import io.tapline.channel.Block;
import io.tapline.channel.BlockResult;
import io.tapline.channel.GroupResult;
import io.tapline.channel.Result;
import io.tapline.channel.Timed;
import java.util.List;
import java.util.function.Consumer;

/** One result as a page draws it, with NaN for what it lacks. A group's value is its severity. */
public record Point(
    double n,
    double time,
    double value,
    double prediction,
    double residual,
    double lower,
    double upper,
    double mse) {
  /** As the scripts name the numbers, in the order of {@link #copyTo}. */
  static final List<String> COLUMNS =
      List.of("n", "time", "value", "prediction", "residual", "lower", "upper", "mse");

  static final int WIDTH = COLUMNS.size();

  private static final double NONE = Double.NaN;

  public static Point of(Result r) {
    return new Point(
        (double) r.n(),
        millis(r.time()),
        r.value(),
        r.prediction(),
        r.residual(),
        r.lower(),
        r.upper(),
        r.mse());
  }

  public static Point of(GroupResult result) {
    return new Point(
        (double) result.n(),
        millis(result.time()),
        result.severity(),
        NONE,
        NONE,
        NONE,
        NONE,
        NONE);
  }

  /** Gives each sample of a block, at its own time. */
  public static void ofEach(BlockResult result, Consumer<Point> points) {
    Block block = result.block();
    int last = result.residuals().length - 1;
    for (int i = 0; i <= last; i++) {
      double time = millis(block.time()) + (block.rate() > 0 ? i * 1000.0 / block.rate() : 0);
      double value = block.values()[i];
      double residual = result.residuals()[i];
      double mse = i == last ? result.mse() : NONE;
      points.accept(
          new Point(
              (double) (result.n() + i), time, value, value - residual, residual, NONE, NONE, mse));
    }
  }

  static double millis(long time) {
    return time == Timed.NO_TIME ? NONE : (double) time;
  }

  static Point at(double[] c, int at) {
    return new Point(
        c[at], c[at + 1], c[at + 2], c[at + 3], c[at + 4], c[at + 5], c[at + 6], c[at + 7]);
  }

  void copyTo(double[] cells, int at) {
    cells[at] = n;
    cells[at + 1] = time;
    cells[at + 2] = value;
    cells[at + 3] = prediction;
    cells[at + 4] = residual;
    cells[at + 5] = lower;
    cells[at + 6] = upper;
    cells[at + 7] = mse;
  }
}
