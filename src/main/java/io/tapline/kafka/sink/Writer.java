package io.tapline.kafka.sink;

import java.time.Duration;
import java.util.List;
import org.apache.kafka.clients.producer.ProducerRecord;

/** Sends one subtask's records, in step with checkpoints. */
interface Writer extends AutoCloseable {
  /** Long enough to abort a transaction, so that consumers need not wait for its timeout. */
  Duration CLOSE_TIMEOUT = Duration.ofSeconds(2);

  void send(ProducerRecord<byte[], byte[]> record);

  /** Waits until the broker has every record, and gives the receipts of all not yet committed. */
  List<Receipt> prepare(long checkpointId);

  /** Commits what was prepared for this checkpoint and earlier ones. */
  void commit(long checkpointId);

  @Override
  void close();
}
