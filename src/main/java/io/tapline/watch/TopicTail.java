package io.tapline.watch;

import io.tapline.config.KafkaSettings;
import io.tapline.kafka.Clients;
import io.tapline.kafka.Topics;
import java.time.Duration;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.OffsetOutOfRangeException;
import org.apache.kafka.common.IsolationLevel;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.TimeoutException;

/** Follows one topic's committed records, through outages and changes of its partitions. */
final class TopicTail implements AutoCloseable {
  /**
   * How the reading goes.
   *
   * @param problem what stops it, in a user's words; empty if nothing does
   * @param behind how many records that were there at the look before are still unread
   */
  record Status(String problem, long behind, boolean hasCaughtUp) {}

  static final Duration PATIENCE = Duration.ofSeconds(5);

  private static final Duration POLL = Duration.ofMillis(200);
  private static final long MILLIS_BETWEEN_LOOKS = 1000;

  /** Small fetches keep the memory small. */
  private static final int FETCH_BYTES = 4 << 20;

  final Consumer<byte[], byte[]> consumer;

  private final String topic;
  private final long maxBehind;
  private Map<TopicPartition, Long> ends = Map.of();
  private long lookedAt;
  private volatile Status status = new Status("", 0, false);

  /** It starts so many records before the end, and skips to there when it falls far behind. */
  TopicTail(Consumer<byte[], byte[]> consumer, String topic, long maxBehind) {
    this.consumer = consumer;
    this.topic = topic;
    this.maxBehind = maxBehind;
  }

  static Consumer<byte[], byte[]> consumer(KafkaSettings kafka, Map<String, Object> more) {
    Map<String, Object> defaults = new HashMap<>(more);
    defaults.put(ConsumerConfig.FETCH_MAX_BYTES_CONFIG, FETCH_BYTES);
    defaults.put(ConsumerConfig.FETCH_MAX_WAIT_MS_CONFIG, POLL.toMillis() / 2);
    defaults.put(ConsumerConfig.DEFAULT_API_TIMEOUT_MS_CONFIG, PATIENCE.toMillis());
    defaults.put(ConsumerConfig.METADATA_MAX_AGE_CONFIG, 2 * PATIENCE.toMillis());
    return Clients.consumer(kafka, IsolationLevel.READ_COMMITTED, defaults);
  }

  Status status() {
    return status;
  }

  /** The next records; none if there is a problem. */
  Iterable<ConsumerRecord<byte[], byte[]>> poll() throws InterruptedException {
    try {
      if (System.currentTimeMillis() - lookedAt >= MILLIS_BETWEEN_LOOKS) {
        look();
        lookedAt = System.currentTimeMillis();
      }
      if (!ends.isEmpty()) {
        return consumer.poll(POLL);
      }
    } catch (OffsetOutOfRangeException e) {
      consumer.seekToBeginning(e.partitions());
    } catch (TimeoutException _) {
      status = new Status("The broker does not answer.", 0, false);
    } catch (KafkaException e) {
      if (Thread.currentThread().isInterrupted()) {
        throw e;
      }
      status = new Status("Cannot read " + topic + ": " + e.getMessage(), 0, false);
    }
    Thread.sleep(POLL);
    return List.of();
  }

  private void look() {
    List<TopicPartition> partitions = Topics.partitions(consumer, topic);
    if (partitions.isEmpty()) {
      status = new Status("There is no topic " + topic + " yet.", 0, false);
      return;
    }
    Map<TopicPartition, Long> now = consumer.endOffsets(partitions);
    long share = maxBehind / partitions.size();
    assign(now, share);
    long behind = 0;
    for (TopicPartition partition : partitions) {
      long end = now.getOrDefault(partition, 0L);
      long position = consumer.position(partition);
      behind += Math.max(0, Math.min(end, ends.getOrDefault(partition, end)) - position);
      if ((end - position) / 2 > share) {
        consumer.seek(partition, end - share);
      }
    }
    ends = now;
    status = new Status("", behind, status.hasCaughtUp || behind == 0);
  }

  private void assign(Map<TopicPartition, Long> now, long share) {
    Set<TopicPartition> known = consumer.assignment();
    Collection<TopicPartition> added =
        now.keySet().stream().filter(one -> !known.contains(one)).toList();
    if (!known.equals(now.keySet())) {
      Map<TopicPartition, Long> starts = consumer.beginningOffsets(added);
      consumer.assign(now.keySet());
      starts.forEach((partition, start) ->
          consumer.seek(partition, Math.max(start, now.getOrDefault(partition, 0L) - share)));
    }
  }

  @Override
  public void close() {
    // Kafka would refuse to close on a thread that has been told to stop.
    Thread.interrupted();
    consumer.close(CloseOptions.timeout(Duration.ZERO));
  }
}
