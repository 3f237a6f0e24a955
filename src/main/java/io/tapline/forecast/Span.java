package io.tapline.forecast;

import java.io.Serializable;
import java.math.BigDecimal;
import java.time.Duration;

/**
 * A length of time, or a count of samples.
 *
 * @param amount milliseconds or samples
 * @param isTime which of the two
 */
public record Span(long amount, boolean isTime) implements Serializable {
  public static Span of(Duration time) {
    return new Span(time.toMillis(), true);
  }

  public static Span ofSamples(long count) {
    return new Span(count, false);
  }

  /** As a setting gives it. */
  @Override
  public String toString() {
    return isTime
        ? BigDecimal.valueOf(amount, 3).stripTrailingZeros().toPlainString() + "s"
        : "" + amount;
  }
}
