package io.tapline.testing;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.apache.kafka.common.record.internal.FileRecords;

/** Does to a stopped broker's files what a power cut can. */
public final class BrokerFiles {
  private BrokerFiles() {}

  /** Removes the last batches of a partition. The end of a transaction is a batch of its own. */
  public static void loseTail(Path data, String partition, int batches) throws IOException {
    Path logs = data.resolve("kafka");
    Path segment = logs.resolve(partition).resolve("0".repeat(20) + ".log");
    List<Integer> starts = new ArrayList<>();
    try (FileRecords records = FileRecords.open(segment.toFile())) {
      records.batches().forEach(batch -> starts.add(batch.position()));
      records.truncateTo(starts.get(starts.size() - batches));
    }
    try (Stream<Path> files = Files.list(segment.getParent())) {
      for (Path file : files.filter(any -> any.toString().matches(".*(index|snapshot)")).toList()) {
        Files.delete(file);
      }
    }
    Files.deleteIfExists(logs.resolve(".kafka_cleanshutdown"));
    Files.deleteIfExists(logs.resolve("recovery-point-offset-checkpoint"));
  }
}
