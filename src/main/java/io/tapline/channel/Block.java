package io.tapline.channel;

import io.tapline.filter.Shape;
import io.tapline.filter.Step;
import java.util.Arrays;

/**
 * Consecutive readings of one channel.
 *
 * @param channel the channel's name
 * @param time the first sample's, in epoch milliseconds, or {@link Timed#NO_TIME}
 * @param rate samples a second; 0 if not given
 * @param values at least one reading
 * @param shape what they are predicted from
 * @param x {@link Shape#width()} numbers for each reading, one reading after another
 * @param encoding how the block came, and so how its result is written
 * @param origin where the block came from
 */
@SuppressWarnings("ArrayRecordComponent") // A list would box every number.
public record Block(
    String channel,
    long time,
    double rate,
    double[] values,
    Shape shape,
    double[] x,
    Encoding encoding,
    Origin origin)
    implements Timed {

  /** The forms a block takes on the wire. */
  public enum Encoding {
    JSON,
    FLOAT32,
    FLOAT64
  }

  /** The time of the sample at an index. With no rate, all have the block's. */
  public long timeOf(int index) {
    return Step.timeOf(time, rate, index);
  }

  /** The samples from one index up to, but not including, another. */
  public Block part(int from, int to) {
    int width = shape.width();
    return new Block(
        channel,
        timeOf(from),
        rate,
        Arrays.copyOfRange(values, from, to),
        shape,
        Arrays.copyOfRange(x, from * width, to * width),
        encoding,
        origin);
  }
}
