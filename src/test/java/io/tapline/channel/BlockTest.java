package io.tapline.channel;

import static org.assertj.core.api.Assertions.assertThat;

import io.tapline.channel.Reject.Reason;
import io.tapline.filter.Shape;
import org.junit.jupiter.api.Test;

class BlockTest {
  private final Channel channel = new Channel(Model.DEFAULT);

  @Test
  void anUnusableBlockIsRejectedAndLeavesTheModelAsItWas() {
    Shape two = Shape.regressors(2);
    channel.process(block(0, two, new double[] {1, 2}, 1, 2, 3, 4));
    byte[] before = channel.save();

    assertRejected(block(1, two, new double[] {1, Double.NaN}, 1, 2, 3, 4), Reason.BAD_VALUE);
    assertRejected(block(1, two, new double[] {1e101, 1}, 1, 2, 3, 4), Reason.BAD_VALUE);
    assertRejected(block(1, two, new double[] {1, 2}, 1, 2, 3), Reason.BAD_X);
    assertRejected(block(1, two, new double[] {1}, 1, 2, 3), Reason.BAD_X);
    assertRejected(block(1, two, new double[] {1}, 1, Double.NEGATIVE_INFINITY), Reason.BAD_X);
    assertRejected(block(1, two, new double[0]), Reason.NO_VALUE);

    assertThat(channel.save()).isEqualTo(before);
  }

  @Test
  void whatFallsWithinABlocksSpanIsLate() {
    Block lastAt900 = block(0, Shape.OWN_PAST, new double[10]);

    assertThat(eventAfter(lastAt900, 899)).isEqualTo(Event.LATE);
    assertThat(eventAfter(lastAt900, 900)).isEqualTo(Event.NONE);
  }

  private static Event eventAfter(Block block, long time) {
    Channel fresh = new Channel(Model.DEFAULT);
    fresh.process(block);
    return ((Result) fresh.process(Sample.of("a", time, 1))).event();
  }

  private void assertRejected(Block block, Reason reason) {
    assertThat(channel.process(block))
        .isInstanceOfSatisfying(
            Reject.class, reject -> assertThat(reject.reason()).isEqualTo(reason));
  }

  private static Block block(long time, Shape shape, double[] values, double... x) {
    return new Block("a", time, 10, values, shape, x, Block.Encoding.JSON, Origin.NONE);
  }
}
