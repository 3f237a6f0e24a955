package io.tapline.filter;

import static org.assertj.core.api.Assertions.assertThat;

import io.tapline.channel.Channel;
import io.tapline.channel.Model;
import io.tapline.channel.Result;
import io.tapline.channel.Sample;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Raw values that make a fixed step run away need no setting at all. */
class LargeOffsetTest {
  @ParameterizedTest
  @CsvSource({"101325, 0", "1000, 0.01"})
  void theDefaultModelIsNoWorseThanRepeatingTheLastValue(double offset, double ripple) {
    Channel channel = new Channel(Model.DEFAULT);
    channel.process(Sample.of("c", 0, offset));
    double last = offset;
    double loss = 0;
    double lossOfRepeating = 0;
    for (int n = 1; n < 1000; n++) {
      double value = offset + ripple * Math.sin(n);
      loss += Math.pow(((Result) channel.process(Sample.of("c", n, value))).residual(), 2);
      lossOfRepeating += Math.pow(value - last, 2);
      last = value;
    }
    assertThat(loss).isLessThanOrEqualTo(lossOfRepeating);
  }
}
