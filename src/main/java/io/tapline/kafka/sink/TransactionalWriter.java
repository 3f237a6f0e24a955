package io.tapline.kafka.sink;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import org.apache.flink.util.IOUtils;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.jspecify.annotations.Nullable;

/**
 * Exactly once: a transaction is sealed at a checkpoint and committed when that is complete. The
 * next is open meanwhile, so producers, usually two, take turns.
 */
final class TransactionalWriter implements Writer {
  private record Sealed(long checkpointId, Producer<byte[], byte[]> producer, Receipt receipt) {}

  private final Destination destination;
  private final int slot;
  private final List<Producer<byte[], byte[]>> all = new ArrayList<>();
  private final Queue<Producer<byte[], byte[]>> idle = new ArrayDeque<>();
  private final Queue<Sealed> sealed = new ArrayDeque<>();
  private Acknowledgements acknowledgements = new Acknowledgements();

  /** Null while nothing has been sent since the last checkpoint. */
  private @Nullable Producer<byte[], byte[]> open;

  TransactionalWriter(Destination destination, int slot) {
    this.destination = destination;
    this.slot = slot;
  }

  @Override
  public void send(ProducerRecord<byte[], byte[]> record) {
    if (open == null) {
      open = idle.isEmpty() ? newProducer() : idle.remove();
      open.beginTransaction();
    }
    acknowledgements.send(open, record);
  }

  @Override
  public List<Receipt> prepare(long checkpointId) {
    if (open != null) {
      CommitLog log = destination.commitLog();
      List<Receipt.Stretch> stretches = acknowledgements.await(open);
      sealed.add(
          new Sealed(checkpointId, open, new Receipt(log, slot, log.mark(open, slot), stretches)));
      open = null;
      acknowledgements = new Acknowledgements();
    }
    return sealed.stream().map(Sealed::receipt).toList();
  }

  @Override
  public void commit(long checkpointId) {
    while (!sealed.isEmpty() && sealed.element().checkpointId <= checkpointId) {
      // Left in the queue if this throws, so that no later one can be committed before it.
      sealed.element().producer.commitTransaction();
      idle.add(sealed.remove().producer);
    }
  }

  private Producer<byte[], byte[]> newProducer() {
    Producer<byte[], byte[]> producer =
        destination.transactionalProducer(
            new WriterId(destination.settings().job().name(), slot, all.size()));
    all.add(producer);
    producer.initTransactions();
    return producer;
  }

  /** Aborts all that is uncommitted, which is safe: recovery regains what a checkpoint covers. */
  @Override
  public void close() {
    all.forEach(producer -> IOUtils.closeQuietly(() -> producer.close(CLOSE_TIMEOUT)));
  }
}
