package io.tapline.kafka.commit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.util.HexFormat;
import java.util.List;
import java.util.stream.Stream;
import org.apache.flink.runtime.execution.SuppressRestartsException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.Uuid;
import org.junit.jupiter.api.Test;

/** Checkpoints hold these bytes, so they must stay readable. */
class LedgerTest {
  private static final String JOB_AND_LOG = "00016a" + "0016" + "41".repeat(21) + "51";
  private static final String RANGES =
      "00000001" + "000174" + "00000004" + "0000000000000005" + "0000000000000006";
  private static final List<OffsetRange> RANGE =
      List.of(new OffsetRange(new TopicPartition("t", 4), 5, 6));

  @Test
  void gathersTheReceiptsOfFormats1And2BySlot() throws IOException {
    String receipt = "%02d" + JOB_AND_LOG + "00000002" + "%016d" + RANGES;

    List<Ledger> ledgers = read(receipt.formatted(1, 7), receipt.formatted(2, 3));

    assertThat(ledgers).hasSize(1);
    assertThat(ledgers.get(0).lineage).isEqualTo(new Lineage("j", Uuid.ONE_UUID, "", ""));
    assertThat(ledgers.get(0).slot).isEqualTo(2);
    assertThat(ledgers.get(0).sealed)
        .containsExactly(new Receipt(new Mark(3, 0), RANGE), new Receipt(new Mark(7, 0), RANGE));
  }

  @Test
  void keepsItsBytes() throws IOException {
    String hex =
        "03"
            + JOB_AND_LOG
            + "000169"
            + "00016f"
            + "00000002"
            + "%016d%016d".formatted(1, 8)
            + "00000001"
            + "%016d%016d".formatted(3, 9)
            + RANGES;
    Ledger ledger =
        new Ledger(
            new Lineage("j", Uuid.ONE_UUID, "i", "o"),
            2,
            new Mark(1, 8),
            List.of(new Receipt(new Mark(3, 9), RANGE)));

    assertThat(HexFormat.of().formatHex(ledger.toBytes())).isEqualTo(hex);
    assertThat(read(hex).get(0).toBytes()).isEqualTo(ledger.toBytes());
  }

  @Test
  void endsTheJobAtANewerFormat() {
    assertThatThrownBy(() -> read("7f"))
        .isInstanceOf(SuppressRestartsException.class)
        .hasStackTraceContaining("format version 127");
  }

  private static List<Ledger> read(String... entries) throws IOException {
    return Ledger.fromBytes(Stream.of(entries).map(HexFormat.of()::parseHex).toList());
  }
}
