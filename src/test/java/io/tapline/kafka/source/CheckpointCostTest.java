package io.tapline.kafka.source;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class CheckpointCostTest {
  @Test
  void isHighAfterThreeSlowOnesAndUntilAQuickOne() {
    CheckpointCost cost = new CheckpointCost();
    List<Boolean> high = new ArrayList<>();
    for (long millis : new long[] {900, 900, 500, 900, 900, 900, 500, 300}) {
      cost.start(high.size(), 0);
      cost.complete(high.size(), millis);
      high.add(cost.isHigh());
    }
    assertThat(high).containsExactly(false, false, false, false, false, true, true, false);
  }
}
