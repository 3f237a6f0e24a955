package io.tapline.kafka.sink;

import static java.util.stream.Collectors.groupingBy;

import io.tapline.config.KafkaSettings;
import io.tapline.kafka.Clients;
import io.tapline.kafka.sink.Receipt.Stretch;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.function.Consumer;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.IsolationLevel;
import org.apache.kafka.common.TopicPartition;

/** Reads back the records of an aborted transaction, which Kafka hides but keeps. */
final class AbortedRecords implements AutoCloseable {
  private static final Duration POLL = Duration.ofMillis(100);

  private final org.apache.kafka.clients.consumer.Consumer<byte[], byte[]> consumer;
  private final Consumer<String> missing;

  /** Tells {@code missing}, in a user's words, of records that are no longer there. */
  AbortedRecords(KafkaSettings kafka, Consumer<String> missing) {
    this.missing = missing;
    consumer = Clients.consumer(kafka, IsolationLevel.READ_UNCOMMITTED, Map.of());
  }

  /** Gives a copy of each of the receipt's records, and returns how many there were. */
  long read(Receipt receipt, Consumer<ProducerRecord<byte[], byte[]>> copies) {
    long total = 0;
    for (List<Stretch> stretches :
        receipt.stretches().stream().collect(groupingBy(Stretch::partition)).values()) {
      long found = read(new ArrayDeque<>(stretches), copies);
      long wanted = stretches.stream().mapToLong(stretch -> stretch.to() - stretch.from()).sum();
      if (found < wanted) {
        missing.accept(
            "%d results were checkpointed but not committed, and have since been deleted from %s, from offset %d on"
                .formatted(wanted - found, stretches.get(0).partition(), stretches.get(0).from()));
      }
      total += found;
    }
    return total;
  }

  private long read(Queue<Stretch> stretches, Consumer<ProducerRecord<byte[], byte[]>> copies) {
    TopicPartition partition = stretches.element().partition();
    if (consumer.partitionsFor(partition.topic()).size() <= partition.partition()) {
      return 0;
    }
    consumer.assign(List.of(partition));
    long start = consumer.beginningOffsets(List.of(partition)).getOrDefault(partition, 0L);
    long logEnd = consumer.endOffsets(List.of(partition)).getOrDefault(partition, 0L);
    long end = Math.min(logEnd, stretches.stream().mapToLong(Stretch::to).max().orElseThrow());
    consumer.seek(partition, Math.min(logEnd, Math.max(start, stretches.element().from())));
    long found = 0;
    while (consumer.position(partition) < end) {
      for (ConsumerRecord<byte[], byte[]> record : consumer.poll(POLL)) {
        while (!stretches.isEmpty() && record.offset() >= stretches.element().to()) {
          stretches.remove();
        }
        if (!stretches.isEmpty() && record.offset() >= stretches.element().from()) {
          copies.accept(
              new ProducerRecord<>(
                  record.topic(), record.partition(), record.key(), record.value()));
          found++;
        }
      }
    }
    return found;
  }

  @Override
  public void close() {
    consumer.close(CloseOptions.timeout(Duration.ZERO));
  }
}
