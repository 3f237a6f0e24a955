package io.tapline.kafka.source;

import io.tapline.channel.Reject;
import io.tapline.config.Settings;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.consumer.OffsetOutOfRangeException;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/** Fills a reader's partitions with records from Kafka, within a budget of memory. */
final class Fetcher implements AutoCloseable {
  /** In a backlog, records are on their way, and waiting on the socket gets them soonest. */
  private static final Duration BACKLOG_WAIT = Duration.ofMillis(5);

  private final Settings settings;
  private final Pacing pacing;
  private final Continuity continuity;

  /** For packed records in the consumer and unpacked ones in the partitions. */
  private final long budgetBytes;

  private final Map<TopicPartition, Partition> partitions = new LinkedHashMap<>();

  /** Made anew when the partitions change, since its sizes depend on their count. */
  private @Nullable InputConsumer consumer;

  Fetcher(Settings settings, Pacing pacing, Continuity continuity, long budgetBytes) {
    this.settings = settings;
    this.pacing = pacing;
    this.continuity = continuity;
    this.budgetBytes = budgetBytes;
  }

  Collection<Partition> partitions() {
    return partitions.values();
  }

  void add(Partition partition) {
    partitions.put(partition.id, partition);
    close();
  }

  void remove(Partition partition) {
    partitions.remove(partition.id);
    close();
  }

  /**
   * Gives records that have arrived to the partitions that need some.
   *
   * @param rejects takes one for each record that is too large to unpack
   * @return whether anything changed
   */
  boolean poll(Consumer<Reject> rejects) {
    if (partitions.isEmpty()) {
      return false;
    }
    List<TopicPartition> paused = new ArrayList<>();
    boolean due = false;
    for (Partition partition : partitions()) {
      if (!pacing.needsRecords(partition)) {
        paused.add(partition.id);
      } else if (partition.lag() > 0) {
        due = true;
      }
    }
    ConsumerRecords<byte[], byte[]> records;
    try {
      records = consumer().poll(paused, due ? BACKLOG_WAIT : Duration.ZERO);
    } catch (OffsetOutOfRangeException e) {
      for (TopicPartition id : e.partitions()) {
        continuity.mend(get(id), e);
        consumer().seek(get(id));
      }
      return true;
    } catch (OutOfMemoryError e) {
      searchForOversize(rejects);
      return true;
    }
    records.nextOffsets().forEach((id, after) -> get(id).add(records.records(id), after));
    keepWithinBudget();
    return !records.nextOffsets().isEmpty();
  }

  void commit(Map<TopicPartition, OffsetAndMetadata> offsets) {
    if (consumer != null) {
      consumer.commit(offsets);
    }
  }

  /** Partitions that wait for their turn may be hundreds, each with megabytes. */
  private void keepWithinBudget() {
    long answer = consumer == null ? 0 : consumer.largestAnswer();
    long excess = -budgetBytes;
    for (Partition partition : partitions()) {
      excess += partition.hasFetched() ? partition.fetchedBytes() + answer : 0;
    }
    if (excess <= 0) {
      return;
    }
    List<Partition> waiting =
        partitions().stream()
            .filter(partition -> partition.hasFetched() && !pacing.mayEmit(partition))
            .sorted(Comparator.comparingLong(Partition::fetchedBytes).reversed())
            .toList();
    for (int i = 0; i < waiting.size() && excess > 0; i++) {
      excess -= waiting.get(i).fetchedBytes() + answer;
      waiting.get(i).drop();
      if (consumer != null) {
        consumer.discardAndSeek(waiting.get(i));
      }
    }
  }

  /** The failed poll has passed records that it never gave, so its consumer is of no more use. */
  private void searchForOversize(Consumer<Reject> rejects) {
    close();
    OversizeSearch search = new OversizeSearch(settings);
    for (Partition partition : partitions()) {
      if (pacing.needsRecords(partition) && !partition.isAtEnd()) {
        search.advance(partition, rejects);
        keepWithinBudget();
      }
    }
  }

  private InputConsumer consumer() {
    if (consumer == null) {
      consumer = InputConsumer.of(settings, partitions(), budgetBytes);
    }
    return consumer;
  }

  private Partition get(TopicPartition id) {
    return Objects.requireNonNull(partitions.get(id));
  }

  @Override
  public void close() {
    if (consumer != null) {
      consumer.close();
      consumer = null;
    }
  }
}
