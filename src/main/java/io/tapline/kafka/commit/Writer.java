package io.tapline.kafka.commit;

import java.util.List;
import org.apache.kafka.clients.producer.ProducerRecord;

/** Sends one subtask's records, in step with checkpoints. */
public interface Writer extends AutoCloseable {
  void send(ProducerRecord<byte[], byte[]> record);

  /** Waits until the broker has every record, and gives what the checkpoint must keep. */
  List<Ledger> prepare(long checkpointId);

  /** Commits what was prepared for this checkpoint and earlier ones. */
  void commit(long checkpointId);

  /** Aborts all that is uncommitted, which is safe: recovery regains what a checkpoint covers. */
  @Override
  void close();
}
