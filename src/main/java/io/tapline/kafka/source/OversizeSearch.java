package io.tapline.kafka.source;

import io.tapline.channel.Origin;
import io.tapline.channel.Reject;
import io.tapline.config.Settings;
import io.tapline.flink.runtime.Incurable;
import io.tapline.format.Limits;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.TopicPartition;

/**
 * Gets past a record that is too large to unpack. Kafka's client allocates a record whole before
 * anyone can look at its size, and its error does not say which record it was.
 */
final class OversizeSearch {
  /** For each partition. A search that stops short is repeated when the next poll fails. */
  private static final Duration TURN = Duration.ofMillis(200);

  private static final Duration POLL = Duration.ofMillis(100);

  /** With this much free, an allocation that fails was far past any record that may be read. */
  private static final int HEADROOM_BYTES = 8 * Limits.RECORD_BYTES;

  private final Settings settings;

  OversizeSearch(Settings settings) {
    this.settings = settings;
  }

  /** Gives a partition its next few records or, if the very next is the culprit, rejects that. */
  void advance(Partition partition, Consumer<Reject> rejects) {
    long offset = partition.offset();
    // Twice, since another thread may have filled the heap for a moment.
    for (int attempt = 0; attempt < 2; attempt++) {
      if (read(partition.id, offset, partition::add)) {
        return;
      }
    }
    requireHeadroom();
    String where = "offset %d of %s".formatted(offset, partition.id);
    if (!settings.job().acceptLoss() && !read(partition.id, offset + 1, (records, after) -> {})) {
      throw Incurable.because(
          ("the record at %s is too large to unpack in this heap, and the next is too or is packed behind it. "
                  + "Give the job a heap that holds it, or run once with --set job.accept-loss=true to reject every record that cannot be reached")
              .formatted(where));
    }
    partition.skipTo(offset + 1);
    rejects.accept(
        new Reject(
            Reject.Reason.TOO_LARGE,
            "the record is too large to unpack, or is packed behind one that is",
            new Origin(partition.id.topic(), partition.id.partition(), offset),
            ""));
  }

  /** Says false if memory ran out before the first record. */
  private boolean read(
      TopicPartition partition,
      long from,
      BiConsumer<List<ConsumerRecord<byte[], byte[]>>, OffsetAndMetadata> taker) {
    List<ConsumerRecord<byte[], byte[]>> records = new ArrayList<>();
    OffsetAndMetadata after = new OffsetAndMetadata(from);
    try (InputConsumer consumer = InputConsumer.oneByOne(settings.kafka(), partition, from)) {
      long end = consumer.end(partition);
      long deadline = System.nanoTime() + TURN.toNanos();
      long bytes = 0;
      while (after.offset() < end
          && bytes < Limits.RECORD_BYTES
          && (after.offset() == from || System.nanoTime() - deadline < 0)) {
        ConsumerRecords<byte[], byte[]> polled = consumer.poll(List.of(), POLL);
        for (ConsumerRecord<byte[], byte[]> record : polled) {
          records.add(record);
          bytes += record.serializedValueSize();
        }
        after = polled.nextOffsets().getOrDefault(partition, after);
      }
    } catch (OutOfMemoryError e) {
      if (after.offset() == from) {
        return false;
      }
    }
    if (after.offset() > from) {
      taker.accept(records, after);
    }
    return true;
  }

  /** Lets a heap that is really full fail the job, rather than have a good record rejected. */
  private static void requireHeadroom() {
    Runtime heap = Runtime.getRuntime();
    if (heap.maxMemory() - heap.totalMemory() + heap.freeMemory() < HEADROOM_BYTES) {
      throw new OutOfMemoryError("the heap has no room for one record");
    }
  }
}
