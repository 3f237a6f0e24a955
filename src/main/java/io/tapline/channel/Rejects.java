package io.tapline.channel;

import io.tapline.channel.Reject.Reason;
import io.tapline.filter.Shape;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Words the rejects of inputs that were decoded but cannot be used. */
final class Rejects {
  private static final int NUMBERS_SHOWN = 8;

  private Rejects() {}

  /** The record's bytes are gone by now, so the payload shows what they decoded to. */
  static Reject of(Timed input, Reason reason, String message) {
    String payload = "channel=" + input.channel();
    if (input instanceof Sample sample) {
      payload += " value=" + sample.value() + " x=" + start(sample.x());
    } else if (input instanceof Block block) {
      payload += " value=" + start(block.values()) + " x=" + start(block.x());
    }
    int shown = Math.min(payload.length(), Reject.PAYLOAD_LENGTH);
    if (Character.isHighSurrogate(payload.charAt(shown - 1))) {
      shown--;
    }
    return new Reject(reason, message, input.origin(), payload.substring(0, shown));
  }

  static @Nullable Reject ofNumbers(Sample sample) {
    return Sample.isUsable(sample.value())
        ? ofX(sample, sample.x(), sample.shape(), 1)
        : of(sample, Reason.BAD_VALUE, unusable("the value", sample.value()));
  }

  static @Nullable Reject ofNumbers(Block block) {
    double[] values = block.values();
    if (values.length == 0) {
      return of(block, Reason.NO_VALUE, "the block has no values");
    }
    for (int i = 0; i < values.length; i++) {
      if (!Sample.isUsable(values[i])) {
        return of(block, Reason.BAD_VALUE, unusable("value[" + i + "]", values[i]));
      }
    }
    return ofX(block, block.x(), block.shape(), values.length);
  }

  private static @Nullable Reject ofX(Timed input, double[] x, Shape shape, int samples) {
    if (x.length != (long) samples * shape.width() || shape.width() > Shape.MAX_REGRESSORS) {
      return of(
          input,
          Reason.BAD_X,
          "x has %d entries; it must match the shape, with at most %d for each sample"
              .formatted(x.length, Shape.MAX_REGRESSORS));
    }
    for (double number : x) {
      if (!Sample.isUsable(number)) {
        return of(input, Reason.BAD_X, unusable("an entry of x", number));
      }
    }
    return null;
  }

  static Reject ofShape(Timed input, Shape given, Shape learned) {
    return of(
        input,
        Reason.SHAPE_CHANGED,
        "the sample has %s but the channel has learned with %s; %d such samples in a row restart it"
            .formatted(given.describe(), learned.describe(), Channel.SHAPE_PATIENCE));
  }

  private static String unusable(String what, double number) {
    return what + " is " + number + "; it must be a number of at most 1e100 in size";
  }

  private static String start(double[] numbers) {
    return Arrays.toString(Arrays.copyOf(numbers, Math.min(numbers.length, NUMBERS_SHOWN)));
  }
}
