package io.tapline.kafka.commit;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.stream.Stream;
import org.apache.flink.util.IOUtils;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.jspecify.annotations.Nullable;

/**
 * A transaction is sealed at a checkpoint and committed when that is complete. The next is open
 * meanwhile, so producers, usually two, take turns.
 */
final class ExactlyOnceWriter implements Writer {
  private record Sealed(long checkpointId, Sender sender, Receipt receipt) {}

  private final Broker broker;
  private final CommitLog log;
  private final Lineage lineage;
  private final int slot;

  /** Of slots that no subtask writes under at this parallelism. */
  private final List<Ledger> carried;

  private final List<Sender> all = new ArrayList<>();
  private final Queue<Sender> idle = new ArrayDeque<>();
  private final Queue<Sealed> sealed = new ArrayDeque<>();
  private Mark committed;

  /** Null while nothing has been sent since the last checkpoint. */
  private @Nullable Sender open;

  /**
   * Goes on from some ledgers, none of which has a receipt.
   *
   * @param first the sender of turn 0
   * @param ledgers this writer's own, and then those that it carries along
   */
  ExactlyOnceWriter(Broker broker, Sender first, List<Ledger> ledgers) {
    Ledger own = ledgers.get(0);
    this.broker = broker;
    lineage = own.lineage;
    slot = own.slot;
    committed = own.committed;
    log = new CommitLog(broker, lineage);
    carried = ledgers.subList(1, ledgers.size());
    all.add(first);
    idle.add(first);
  }

  @Override
  public void send(ProducerRecord<byte[], byte[]> record) {
    if (open == null) {
      open = idle.isEmpty() ? newSender() : idle.remove();
      open.begin();
    }
    open.send(record);
  }

  @Override
  public List<Ledger> prepare(long checkpointId) {
    if (open != null) {
      List<OffsetRange> ranges = open.flush();
      sealed.add(new Sealed(checkpointId, open, new Receipt(log.mark(open, slot), ranges)));
      open = null;
    }
    Ledger own =
        new Ledger(lineage, slot, committed, sealed.stream().map(Sealed::receipt).toList());
    return Stream.concat(Stream.of(own), carried.stream()).toList();
  }

  @Override
  public void commit(long checkpointId) {
    while (!sealed.isEmpty() && sealed.element().checkpointId <= checkpointId) {
      // Left in the queue if this throws, so that no later one can be committed before it.
      sealed.element().sender.commit();
      Sealed done = sealed.remove();
      committed = done.receipt.mark();
      idle.add(done.sender);
    }
  }

  private Sender newSender() {
    Sender sender = broker.transactionalSender(lineage.writer(slot, all.size()));
    all.add(sender);
    return sender;
  }

  @Override
  public void close() {
    IOUtils.closeAllQuietly(all);
  }
}
