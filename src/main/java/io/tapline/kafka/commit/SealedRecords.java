package io.tapline.kafka.commit;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toList;

import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.IsolationLevel;
import org.apache.kafka.common.errors.TimeoutException;

/**
 * The records that a receipt names. If their transaction was aborted, Kafka hides but keeps them.
 */
final class SealedRecords {
  private final Broker broker;

  /** Each partition's ranges. */
  private final Collection<List<OffsetRange>> partitions;

  SealedRecords(Broker broker, Receipt receipt) {
    this.broker = broker;
    partitions =
        receipt.ranges().stream()
            .collect(groupingBy(OffsetRange::partition, LinkedHashMap::new, toList()))
            .values();
  }

  /** Whether a read_committed consumer sees them. Any one tells, since they commit together. */
  boolean areVisible() {
    AtomicBoolean visible = new AtomicBoolean();
    for (List<OffsetRange> ranges : partitions) {
      OffsetRange kept = ranges.getLast().within(extent(ranges));
      if (kept.size() > 0) {
        read(
            kept,
            IsolationLevel.READ_COMMITTED,
            record -> {
              visible.set(true);
              return false;
            });
        break;
      }
    }
    return visible.get();
  }

  /** Whether all of them stand committed further on, as the recovery of format 2 left them. */
  boolean wereCopied() {
    for (List<OffsetRange> ranges : partitions) {
      IntStream.Builder hashes = IntStream.builder();
      read(ranges, record -> hashes.add(Arrays.hashCode(record.value())));
      int[] wanted = hashes.build().toArray();
      if (wanted.length < count(ranges)) {
        return false;
      }
      AtomicInteger found = new AtomicInteger();
      read(
          new OffsetRange(ranges.get(0).partition(), span(ranges).to(), extent(ranges).to()),
          IsolationLevel.READ_COMMITTED,
          record ->
              Arrays.hashCode(record.value()) != wanted[found.get()]
                  || found.incrementAndGet() < wanted.length);
      if (found.get() < wanted.length) {
        return false;
      }
    }
    return true;
  }

  /** Tells {@code missing}, in a user's words, of those that their partitions no longer reach. */
  void checkPresence(Consumer<String> missing) {
    for (List<OffsetRange> ranges : partitions) {
      OffsetRange extent = extent(ranges);
      report(ranges, count(ranges.stream().map(range -> range.within(extent)).toList()), missing);
    }
  }

  /** Gives those that are still there, and tells {@code missing} of the others. */
  void forEach(Consumer<ConsumerRecord<byte[], byte[]>> records, Consumer<String> missing) {
    for (List<OffsetRange> ranges : partitions) {
      report(ranges, read(ranges, records), missing);
    }
  }

  private long read(List<OffsetRange> ranges, Consumer<ConsumerRecord<byte[], byte[]>> records) {
    Queue<OffsetRange> ahead = new ArrayDeque<>(ranges);
    AtomicLong found = new AtomicLong();
    read(
        span(ranges).within(extent(ranges)),
        IsolationLevel.READ_UNCOMMITTED,
        record -> {
          while (record.offset() >= ahead.element().to()) {
            ahead.remove();
          }
          if (record.offset() >= ahead.element().from()) {
            records.accept(record);
            found.incrementAndGet();
          }
          return true;
        });
    return found.get();
  }

  private void read(
      OffsetRange range,
      IsolationLevel isolation,
      Predicate<ConsumerRecord<byte[], byte[]>> reader) {
    if (!broker.read(range, isolation, reader)) {
      throw new TimeoutException(
          "recovery waits for another producer's open transaction in " + range.partition());
    }
  }

  private static void report(List<OffsetRange> ranges, long found, Consumer<String> missing) {
    if (found < count(ranges)) {
      missing.accept(
          "%d results were checkpointed but not committed, and have since been deleted from %s, from offset %d on"
              .formatted(count(ranges) - found, ranges.get(0).partition(), ranges.get(0).from()));
    }
  }

  private OffsetRange extent(List<OffsetRange> ranges) {
    return broker.extent(ranges.get(0).partition());
  }

  private static OffsetRange span(List<OffsetRange> ranges) {
    OffsetRange first = ranges.get(0);
    return new OffsetRange(first.partition(), first.from(), ranges.getLast().to());
  }

  private static long count(List<OffsetRange> ranges) {
    return ranges.stream().mapToLong(OffsetRange::size).sum();
  }
}
