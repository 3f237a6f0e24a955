package io.tapline.format;

import io.tapline.channel.Block;
import io.tapline.channel.Reject.Reason;
import io.tapline.channel.Sample;
import org.jspecify.annotations.Nullable;

/** Passes a block on. Each unusable sample in it is rejected, and the runs between are blocks. */
final class Blocks {
  private final Usable usable;

  Blocks(Usable usable) {
    this.usable = usable;
  }

  static double checkedRate(double rate) throws Fault {
    if (!(rate >= 0 && Sample.isUsable(rate))) {
      throw new Fault(Reason.BAD_TIME, "rate must be a positive number of samples a second");
    }
    return rate;
  }

  void give(Block block, Envelope envelope) {
    int count = block.values().length;
    if (usable.firstFailure(block.values(), 0, count) == count
        && usable.firstFailure(block.x(), 0, block.x().length) == block.x().length) {
      envelope.give(block);
      return;
    }
    int start = 0;
    for (int i = 0; i <= count; i++) {
      Fault fault = i < count ? faultAt(block, i) : null;
      if (start < i && (fault != null || i == count)) {
        envelope.give(block.part(start, i));
      }
      if (fault != null) {
        envelope.reject(fault);
        start = i + 1;
      }
    }
  }

  private @Nullable Fault faultAt(Block block, int index) {
    double value = block.values()[index];
    if (!usable.test(value)) {
      return Usable.fault(
          Reason.BAD_VALUE, "value[" + index + "]", block.channel(), "" + value, value);
    }
    int end = (index + 1) * block.shape().width();
    int bad = usable.firstFailure(block.x(), index * block.shape().width(), end);
    if (bad == end) {
      return null;
    }
    double x = block.x()[bad];
    return Usable.fault(Reason.BAD_X, "x[" + index + "]", block.channel(), "" + x, x);
  }
}
