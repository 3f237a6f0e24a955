package io.tapline.kafka.source;

import io.tapline.channel.Origin;
import io.tapline.channel.Reject;
import io.tapline.config.Settings;
import io.tapline.config.TaplineException;
import io.tapline.kafka.Clients;
import java.time.Duration;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.flink.runtime.execution.SuppressRestartsException;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.consumer.OffsetOutOfRangeException;
import org.apache.kafka.common.IsolationLevel;
import org.apache.kafka.common.TopicPartition;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Fills a reader's partitions with records from Kafka. */
final class Fetcher implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Fetcher.class);

  /** In a backlog, records are on their way, and waiting on the socket gets them soonest. */
  private static final Duration BACKLOG_WAIT = Duration.ofMillis(5);

  /** Long enough for the last offsets to reach the group. */
  private static final Duration CLOSE_TIMEOUT = Duration.ofSeconds(3);

  private final Consumer<byte[], byte[]> consumer;
  private final Map<TopicPartition, Partition> partitions = new LinkedHashMap<>();
  private final boolean acceptLoss;

  Fetcher(Settings settings) {
    acceptLoss = settings.job().acceptLoss();
    consumer =
        Clients.consumer(
            settings.kafka(),
            IsolationLevel.READ_COMMITTED,
            Map.of(
                ConsumerConfig.GROUP_ID_CONFIG,
                settings.job().name(),
                ConsumerConfig.METADATA_MAX_AGE_CONFIG,
                InputSource.DISCOVERY_MILLIS,
                // The consumer does not fetch while it has records, so each fetch is a pause.
                ConsumerConfig.MAX_PARTITION_FETCH_BYTES_CONFIG,
                4 << 20,
                ConsumerConfig.FETCH_MAX_BYTES_CONFIG,
                16 << 20,
                // A fetch that waits on idle partitions holds up the others on that broker.
                ConsumerConfig.FETCH_MAX_WAIT_MS_CONFIG,
                50));
  }

  Collection<Partition> partitions() {
    return partitions.values();
  }

  void add(Partition partition) {
    partitions.put(partition.id, partition);
    consumer.assign(partitions.keySet());
    consumer.seek(partition.id, partition.offset());
  }

  /**
   * Gives records that have arrived to the partitions that have none left.
   *
   * @param lost takes a reject for each stretch of input that was deleted before it was read
   * @return whether anything changed
   */
  boolean poll(java.util.function.Consumer<Reject> lost) {
    if (partitions.isEmpty()) {
      return false;
    }
    List<TopicPartition> full =
        partitions().stream().filter(Partition::hasFetched).map(p -> p.id).toList();
    consumer.resume(consumer.paused());
    consumer.pause(full);
    ConsumerRecords<byte[], byte[]> records;
    try {
      boolean due = partitions().stream().anyMatch(p -> !p.hasFetched() && p.lag() > 0);
      records = consumer.poll(due ? BACKLOG_WAIT : Duration.ZERO);
    } catch (OffsetOutOfRangeException e) {
      consumer
          .beginningOffsets(e.partitions())
          .forEach((id, start) -> lost.accept(moveToStart(get(id), start)));
      return true;
    }
    records
        .nextOffsets()
        .forEach(
            (id, next) -> {
              get(id).add(records.records(id), next.offset());
              // The consumer answers from the metadata that it has just fetched by.
              get(id).hasSiblings = consumer.partitionsFor(id.topic()).size() > 1;
            });
    return !records.nextOffsets().isEmpty();
  }

  /** Shows progress to the consumer group. The job itself resumes from its checkpoints. */
  void commit(Map<TopicPartition, OffsetAndMetadata> offsets) {
    consumer.commitAsync(
        offsets,
        (unused, error) -> {
          if (error != null) {
            LOG.debug(
                "the consumer group did not take the offsets; the next checkpoint tries again",
                error);
          }
        });
  }

  private Partition get(TopicPartition id) {
    return Objects.requireNonNull(partitions.get(id));
  }

  private Reject moveToStart(Partition partition, long start) {
    long wanted = partition.offset();
    String message;
    if (wanted < start) {
      message =
          "offsets %d to %d of %s were deleted before they were read"
              .formatted(wanted, start - 1, partition.id);
    } else {
      message =
          "%s no longer has the records before offset %d that were read from it: it was deleted, truncated or is on another cluster"
              .formatted(partition.id, wanted);
      if (!acceptLoss) {
        throw new SuppressRestartsException(
            new TaplineException(
                message
                    + ". To keep the models and read it from its start, run once with --set job.accept-loss=true"));
      }
    }
    LOG.error("input lost: {}", message);
    partition.skipTo(start);
    consumer.seek(partition.id, start);
    return new Reject(
        Reject.Reason.INPUT_LOST,
        message,
        new Origin(partition.id.topic(), partition.id.partition(), wanted),
        "");
  }

  @Override
  public void close() {
    consumer.close(CloseOptions.timeout(CLOSE_TIMEOUT));
  }
}
