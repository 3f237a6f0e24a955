package io.tapline.kafka.commit;

import java.util.List;
import org.apache.kafka.clients.producer.ProducerRecord;

/** Records are visible at once, and a crash repeats those since the checkpoint. */
final class AtLeastOnceWriter implements Writer {
  private final CommitLog log;
  private final Sender sender;
  private final List<Ledger> ledgers;
  private boolean hasWritten;
  private boolean noted;

  /** The ledgers are only carried along, for a return to exactly-once. */
  AtLeastOnceWriter(CommitLog log, Sender sender, List<Ledger> ledgers) {
    this.log = log;
    this.sender = sender;
    this.ledgers = ledgers;
  }

  @Override
  public void send(ProducerRecord<byte[], byte[]> record) {
    sender.send(record);
  }

  @Override
  public List<Ledger> prepare(long checkpointId) {
    hasWritten |= !sender.flush().isEmpty();
    return ledgers;
  }

  @Override
  public void commit(long checkpointId) {
    if (hasWritten && !noted) {
      log.noteUse(sender);
      noted = true;
    }
  }

  @Override
  public void close() {
    sender.close();
  }
}
