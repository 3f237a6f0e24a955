package io.tapline.kafka.source;

import io.tapline.config.KafkaSettings;
import io.tapline.config.Settings;
import io.tapline.kafka.Clients;
import java.time.Duration;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.IsolationLevel;
import org.apache.kafka.common.Metric;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Kafka's consumer, with every poll bounded in bytes. */
final class InputConsumer implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(InputConsumer.class);

  private static final int MIN_FETCH_BYTES = 64 << 10;

  /** The consumer does not fetch while it has records, so each fetch is a pause. */
  private static final int MAX_PARTITION_FETCH_BYTES = 4 << 20;

  private static final int MAX_FETCH_BYTES = 16 << 20;

  private static final int MIN_POLL_RECORDS = 200;
  private static final int MAX_POLL_RECORDS = 2000;
  private static final int USUAL_RECORD_BYTES = 400;

  /** A fetch that waits on idle partitions holds up the others on that broker. */
  private static final int FETCH_WAIT_MILLIS = 50;

  /** Long enough for the last offsets to reach the group. */
  private static final Duration COMMIT_TIMEOUT = Duration.ofSeconds(3);

  private final BoundedDeserializer deserializer = new BoundedDeserializer();
  private final org.apache.kafka.clients.consumer.Consumer<byte[], byte[]> consumer;
  private final long pollBytes;
  private final @Nullable Metric largestAnswer;
  private boolean hasCommitted;

  private InputConsumer(KafkaSettings kafka, long pollBytes, Map<String, ?> sizes) {
    this.pollBytes = pollBytes;
    Map<String, Object> defaults = new HashMap<>(sizes);
    defaults.put(ConsumerConfig.FETCH_MAX_WAIT_MS_CONFIG, FETCH_WAIT_MILLIS);
    consumer = Clients.consumer(kafka, IsolationLevel.READ_COMMITTED, defaults, deserializer);
    largestAnswer =
        consumer.metrics().values().stream()
            .filter(metric -> metric.metricName().name().equals("fetch-size-max"))
            .findAny()
            .orElse(null);
  }

  /** A consumer whose polls are so small that each partition can hold one within so many bytes. */
  static InputConsumer of(Settings settings, Collection<Partition> partitions, long bytes) {
    // Half for the broker's answer, which a partition that waits keeps whole, and half for records.
    long half = bytes / partitions.size() / 2;
    long answer = Math.max(MIN_FETCH_BYTES, Math.min(MAX_FETCH_BYTES, half));
    InputConsumer made =
        new InputConsumer(
            settings.kafka(),
            Math.min(MAX_FETCH_BYTES, bytes / 4),
            Map.of(
                ConsumerConfig.GROUP_ID_CONFIG, settings.job().name(),
                ConsumerConfig.FETCH_MAX_BYTES_CONFIG, answer,
                ConsumerConfig.MAX_PARTITION_FETCH_BYTES_CONFIG,
                    Math.min(answer, MAX_PARTITION_FETCH_BYTES),
                ConsumerConfig.MAX_POLL_RECORDS_CONFIG,
                    Math.max(
                        MIN_POLL_RECORDS, Math.min(MAX_POLL_RECORDS, half / USUAL_RECORD_BYTES))));
    made.consumer.assign(partitions.stream().map(partition -> partition.id).toList());
    partitions.forEach(made::seek);
    return made;
  }

  /** A consumer that fetches one batch at a time, and unpacks one record for each poll. */
  static InputConsumer oneByOne(KafkaSettings kafka, TopicPartition partition, long offset) {
    InputConsumer made =
        new InputConsumer(
            kafka.without(
                ConsumerConfig.MAX_POLL_RECORDS_CONFIG,
                ConsumerConfig.MAX_PARTITION_FETCH_BYTES_CONFIG),
            Long.MAX_VALUE,
            Map.of(
                ConsumerConfig.MAX_POLL_RECORDS_CONFIG, 1,
                ConsumerConfig.MAX_PARTITION_FETCH_BYTES_CONFIG, 1));
    made.consumer.assign(List.of(partition));
    made.consumer.seek(partition, offset);
    return made;
  }

  void seek(Partition partition) {
    consumer.seek(partition.id, partition.position());
  }

  /** As {@link #seek}, and frees what was fetched for it, as only a new assignment does. */
  void discardAndSeek(Partition partition) {
    Set<TopicPartition> all = Set.copyOf(consumer.assignment());
    consumer.assign(all.stream().filter(id -> !id.equals(partition.id)).toList());
    consumer.assign(all);
    seek(partition);
  }

  ConsumerRecords<byte[], byte[]> poll(Collection<TopicPartition> paused, Duration wait) {
    consumer.resume(consumer.paused());
    consumer.pause(paused);
    deserializer.allow(pollBytes);
    return consumer.poll(wait);
  }

  /** Of the broker's latest answers. It sends a producer's batch whole, whatever was asked for. */
  long largestAnswer() {
    double bytes = largestAnswer == null ? 0 : (Double) largestAnswer.metricValue();
    return Double.isNaN(bytes) ? 0 : (long) bytes;
  }

  /** The last stable offset. */
  long end(TopicPartition partition) {
    return consumer.endOffsets(List.of(partition)).getOrDefault(partition, 0L);
  }

  /** Shows progress to the consumer group. The job itself resumes from its checkpoints. */
  void commit(Map<TopicPartition, OffsetAndMetadata> offsets) {
    hasCommitted = true;
    consumer.commitAsync(
        offsets,
        (_, error) -> {
          if (error != null) {
            LOG.debug(
                "the consumer group did not take the offsets; the next checkpoint tries again",
                error);
          }
        });
  }

  @Override
  public void close() {
    consumer.close(CloseOptions.timeout(hasCommitted ? COMMIT_TIMEOUT : Duration.ZERO));
  }
}
