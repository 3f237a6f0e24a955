package io.tapline.kafka.source;

import static org.assertj.core.api.Assertions.assertThat;

import io.tapline.channel.Sample;
import org.junit.jupiter.api.Test;

class PartitionLeadTest {
  private final PartitionLead lead = new PartitionLead();

  @Test
  void aPartitionThatLeadsWaitsUntilTheSlowestCatchesUp() {
    lead.follow(0);
    long time = 0;
    while (!lead.isTooFar(4)) {
      lead.hold(Sample.of("a", ++time, 0));
    }
    assertThat(time).isBetween(10_000L, 20_000L);
    lead.follow(time / 2);
    assertThat(lead.isTooFar(4)).isFalse();
    assertThat(lead.isTooFar(10)).isTrue();
  }

  @Test
  void theSlowestPartitionNeverWaitsEvenAfterItsClockSteppedBack() {
    for (int i = 0; i < 100_000; i++) {
      lead.hold(Sample.of("a", i < 90_000 ? 1_000_000 + i : i, 0));
    }
    lead.follow(lead.front());
    assertThat(lead.isTooFar(1000)).isFalse();
  }

  @Test
  void aMinorityOfWrongClocksDoesNotMoveTheFront() {
    for (int i = 0; i < 10_000; i++) {
      lead.hold(Sample.of("a", i % 5 == 0 ? 0 : i % 5 == 1 ? 1L << 50 : 1_000_000 + i, 0));
    }
    assertThat(lead.front()).isBetween(1_009_000L, 1_010_000L);
  }

  @Test
  void nobodyWaitsForAPartitionOfKeyedRecords() {
    assertThat(lead.front()).isEqualTo(PartitionLead.UNKNOWN);
    for (int i = 0; i < 1000; i++) {
      lead.pass();
    }
    assertThat(lead.front()).isEqualTo(PartitionLead.NO_LIMIT);
  }
}
