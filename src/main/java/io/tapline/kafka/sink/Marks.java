package io.tapline.kafka.sink;

import io.tapline.config.KafkaSettings;
import io.tapline.kafka.Clients;
import io.tapline.kafka.Topics;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.IsolationLevel;
import org.apache.kafka.common.TopicPartition;

/** Reads the committed marks of a {@link CommitLog}, to learn the fate of some receipts. */
final class Marks implements AutoCloseable {
  private static final Duration POLL = Duration.ofMillis(100);

  private final Admin admin;
  private final List<Receipt> receipts;
  private final TopicPartition log;
  private final Consumer<byte[], byte[]> consumer;
  private final Map<Integer, Long> lastMarkBySlot = new HashMap<>();
  private final long logStart;

  Marks(Admin admin, KafkaSettings kafka, List<Receipt> receipts) {
    this.admin = admin;
    this.receipts = receipts;
    log = receipts.get(0).log().partition();
    logStart = offset(OffsetSpec.earliest());
    consumer =
        Clients.consumer(
            kafka, IsolationLevel.READ_COMMITTED, Map.of("fetch.max.wait.ms", POLL.toMillis()));
    consumer.assign(List.of(log));
    consumer.seek(
        log, Math.max(logStart, receipts.stream().mapToLong(Receipt::mark).min().orElseThrow()));
  }

  /**
   * Reads past every mark written so far. A read_committed consumer stops at an open transaction,
   * so after this each of them has been committed or aborted for good.
   */
  void readToPresentEnd() {
    long end = offset(OffsetSpec.latest());
    while (!allSettled() && consumer.position(log) < end) {
      poll();
    }
  }

  void readUntilAllSettled() {
    while (!allSettled()) {
      poll();
    }
  }

  /** Whether the marks read so far show the receipt's records to be committed. */
  boolean settle(Receipt receipt) {
    return lastMarkBySlot.getOrDefault(receipt.slot(), -1L) >= receipt.mark();
  }

  /** Whether someone deleted the part of the log that would show it. */
  boolean wereDeletedAt(Receipt receipt) {
    return receipt.mark() < logStart;
  }

  private boolean allSettled() {
    return receipts.stream().allMatch(this::settle);
  }

  private void poll() {
    for (ConsumerRecord<byte[], byte[]> mark : consumer.poll(POLL)) {
      lastMarkBySlot.put(CommitLog.slotOf(mark), mark.offset());
    }
  }

  private long offset(OffsetSpec which) {
    return Topics.await(admin.listOffsets(Map.of(log, which)).partitionResult(log)).offset();
  }

  @Override
  public void close() {
    consumer.close(CloseOptions.timeout(Duration.ZERO));
  }
}
