package io.tapline.format;

import io.tapline.channel.Reject.Reason;
import io.tapline.channel.Sample;
import io.tapline.config.InputSettings;
import java.util.stream.DoubleStream;

/** Tells readings from numbers that no filter may see. */
final class Usable {
  private final double[] missing;

  Usable(InputSettings settings) {
    // A float32 block holds the nearest float to a marker such as -999.9.
    missing =
        settings.missing().stream()
            .flatMapToDouble(marker -> DoubleStream.of(marker, marker.floatValue()))
            .toArray();
  }

  boolean test(double number) {
    for (double marker : missing) {
      if (number == marker) {
        return false;
      }
    }
    return Sample.isUsable(number);
  }

  /** The index of the first number in the range that is not usable, or {@code to}. */
  int firstFailure(double[] numbers, int from, int to) {
    int at = from;
    while (at < to && test(numbers[at])) {
      at++;
    }
    return at;
  }

  /**
   * Says what is wrong with a number that failed the test.
   *
   * @param what its part in a sample, such as "the value"
   * @param written how the input had it
   */
  static Fault fault(Reason reason, String what, String channel, String written, double number) {
    String why =
        Sample.isUsable(number)
            ? ", which input.missing lists"
            : "; it must be a number of at most 1e100 in size";
    return new Fault(reason, what + " of " + Fault.excerpt(channel) + " is " + written + why);
  }
}
