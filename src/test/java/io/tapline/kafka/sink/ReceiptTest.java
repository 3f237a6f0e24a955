package io.tapline.kafka.sink;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.HexFormat;
import java.util.List;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.Uuid;
import org.junit.jupiter.api.Test;

class ReceiptTest {
  /** Checkpoints hold these bytes, so they must stay readable. */
  @Test
  void keepsItsBytesInBothVersions() throws IOException {
    byte[] bytes =
        HexFormat.of()
            .parseHex(
                "01"
                    + "00016a"
                    + "0016"
                    + "41".repeat(21)
                    + "51"
                    + "00000002"
                    + "0000000000000003"
                    + "00000001"
                    + "000174"
                    + "00000004"
                    + "0000000000000005"
                    + "0000000000000006");
    Receipt receipt =
        new Receipt(
            new CommitLog("j", Uuid.ONE_UUID),
            2,
            3,
            List.of(new Receipt.Stretch(new TopicPartition("t", 4), 5, 6)));

    assertThat(Receipt.fromBytes(bytes)).isEqualTo(receipt);
    bytes[0] = 2;
    assertThat(Receipt.fromBytes(bytes)).isEqualTo(receipt);
    assertThat(receipt.toBytes()).isEqualTo(bytes);
  }
}
