package io.tapline.channel;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tapline.config.Models;
import io.tapline.filter.FilterSpec;
import io.tapline.filter.Rule;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ReconfigureTest {
  private static final String BEFORE = "rule: gd, eta: 0.01, taps: 4, mse-window: 200";

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "rule: gd, eta: 0.02, taps: 4, mse-window: 200, sensitivity: 2 | NONE  | true",
        "rule: gd, eta: 0.01, taps: 4, mse-window: 300                 | NONE  | false",
        "rule: gd, eta: 0.01, taps: 5, mse-window: 200                 | RESET | false",
        "rule: gd, taps: 4                                             | RESET | false"
      })
  void aLiveChangeDoesWhatARestoreDoes(String after, Event event, boolean keepsMse) {
    Channel live = new Channel(model(BEFORE));
    IntStream.range(0, 500).forEach(n -> live.process(sample(n)));
    Channel restored = Channel.restore(live.save(), model(after));

    live.reconfigure(model(after));

    Result first = (Result) live.process(sample(500));
    assertThat(first).isEqualTo(restored.process(sample(500)));
    assertThat(first.n()).isEqualTo(501);
    assertThat(first.event()).isEqualTo(event);
    assertThat(Double.compare(first.mse(), first.residual() * first.residual()) != 0)
        .isEqualTo(keepsMse);
    IntStream.range(501, 1000)
        .forEach(n -> assertThat(live.process(sample(n))).isEqualTo(restored.process(sample(n))));
  }

  @Test
  void aProgramGetsTheChecksThatYamlGets() {
    assertThatThrownBy(() -> FilterSpec.fixedStep(Rule.EG, 4, 0.1, 0))
        .hasMessageStartingWith("u is needed");
    assertThatThrownBy(() -> FilterSpec.of(Rule.AUTO, 0)).hasMessageStartingWith("taps must be");
    assertThatThrownBy(() -> new Model(Model.DEFAULT.filter(), 0, 1))
        .hasMessageStartingWith("mse-window must be");
  }

  private static Model model(String keys) {
    return Models.parse("{" + keys + "}").forChannel("");
  }

  private static Sample sample(int n) {
    return Sample.of("a", n, Math.sin(n) + n % 3);
  }
}
