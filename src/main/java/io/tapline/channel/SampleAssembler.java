package io.tapline.channel;

import io.tapline.channel.Reject.Reason;
import io.tapline.filter.Shape;
import java.util.Arrays;
import java.util.List;
import java.util.stream.DoubleStream;
import org.jspecify.annotations.Nullable;

/**
 * Makes and checks every sample, whether it comes from a record, a table, SQL or a program. It is
 * not part of the API.
 */
public final class SampleAssembler {
  /** For samples that no {@code input.missing} applies to. */
  static final SampleAssembler PLAIN = new SampleAssembler(List.of());

  private static final String RANGE = "; it must be a number of at most 1e100 in size";

  /** Takes what one record gives. */
  public interface Outlet {
    Origin origin();

    void give(Input input);

    void reject(String channel, Reason reason, String message);
  }

  /** Says how the input wrote a number that is rejected. */
  public interface Wording {
    /**
     * The end of a sentence about the number, such as " is empty".
     *
     * @param entry of x, or -1 for the value
     */
    String describe(int entry, double number);
  }

  private final double[] missing;

  /** Rejects these markers too. */
  public SampleAssembler(List<Double> markers) {
    // A float32 block holds the nearest float to a marker such as -999.9.
    missing =
        markers.stream()
            .flatMapToDouble(marker -> DoubleStream.of(marker, marker.floatValue()))
            .toArray();
  }

  /** Gives a sample, or a reject and whatever keeps its channel in step. */
  public void sample(
      String channel,
      long time,
      double value,
      Shape shape,
      double[] x,
      Wording wording,
      Outlet out) {
    if (isUsable(value) && allUsable(x)) {
      out.give(new Sample(channel, time, value, shape, x, out.origin()));
      return;
    }
    int entry = isUsable(value) ? firstUnusable(x, 0, x.length) : -1;
    double number = entry < 0 ? value : x[entry];
    String why = Sample.isUsable(number) ? ", which input.missing lists" : RANGE;
    String what = entry < 0 ? "the value" : "x[" + entry + "]";
    out.reject(
        channel,
        entry < 0 ? Reason.BAD_VALUE : Reason.BAD_X,
        what + " of " + Reject.excerpt(channel) + wording.describe(entry, number) + why);
    keepInStep(channel, time, shape, x, out);
  }

  /** Rejects a reading that its sender has marked with this quality. */
  public void distrust(
      String channel, long time, Shape shape, double[] x, String quality, Outlet out) {
    out.reject(
        channel,
        Reason.BAD_QUALITY,
        "the quality of %s is %s; input.quality says which are good"
            .formatted(Reject.excerpt(channel), quality));
    keepInStep(channel, time, shape, x, out);
  }

  private void keepInStep(String channel, long time, Shape shape, double[] x, Outlet out) {
    if (shape.kind() == Shape.Kind.REFERENCE) {
      out.give(new Skip(channel, time, isUsable(x[0]) ? x[0] : Double.NaN, out.origin()));
    }
  }

  /** Gives a block. Each unusable sample in it is rejected, and the runs between are blocks. */
  public void block(Block block, Outlet out) {
    double[] values = block.values();
    int width = block.shape().width();
    if (allUsable(values) && allUsable(block.x())) {
      out.give(block);
      return;
    }
    int start = 0;
    for (int i = 0; i <= values.length; i++) {
      int end = (i + 1) * width;
      if (i < values.length
          && isUsable(values[i])
          && firstUnusable(block.x(), i * width, end) == end) {
        continue;
      }
      if (start < i) {
        out.give(block.part(start, i));
      }
      if (i < values.length) {
        int index = i;
        double[] x = Arrays.copyOfRange(block.x(), i * width, end);
        Wording wording = (entry, number) -> ", at [" + index + "] in the block, is " + number;
        sample(block.channel(), block.timeOf(i), values[i], block.shape(), x, wording, out);
      }
      start = i + 1;
    }
  }

  /** A quick yes for the common case. A no leaves it to {@link #check}. */
  boolean isUsable(Sample sample) {
    return isUsable(sample.value()) && sample.x().length == 0 && sample.shape().width() == 0;
  }

  /** Checks a sample or block that a program has made. Null if it can be used. */
  @Nullable Reject check(Timed input, double[] values, Shape shape, double[] x) {
    if (values.length == 0) {
      return Reject.of(input, Reason.NO_VALUE, "the block has no values");
    }
    if (x.length != (long) values.length * shape.width() || shape.width() > Shape.MAX_REGRESSORS) {

      return Reject.of(
          input,
          Reason.BAD_X,
          "x has "
              + x.length
              + " entries"
              + "; it must match the shape, with at most %d for each sample"
                  .formatted(Shape.MAX_REGRESSORS));
    }
    if (allUsable(values) && allUsable(x)) {
      return null;
    }
    boolean inValues = !allUsable(values);
    double[] numbers = inValues ? values : x;
    return Reject.of(
        input,
        inValues ? Reason.BAD_VALUE : Reason.BAD_X,
        (inValues ? "a value" : "an entry of x")
            + " is "
            + numbers[firstUnusable(numbers, 0, numbers.length)]
            + RANGE);
  }

  private boolean allUsable(double[] numbers) {
    return firstUnusable(numbers, 0, numbers.length) == numbers.length;
  }

  private int firstUnusable(double[] numbers, int from, int to) {
    int at = from;
    while (at < to && isUsable(numbers[at])) {
      at++;
    }
    return at;
  }

  private boolean isUsable(double number) {
    for (double marker : missing) {
      if (number == marker) {
        return false;
      }
    }
    return Sample.isUsable(number);
  }
}
