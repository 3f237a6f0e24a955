package io.tapline.watch;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.tapline.channel.Output;
import io.tapline.format.output.OutputDecoder;
import io.tapline.kafka.Topics;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Predicate;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.TimeoutException;
import org.apache.kafka.common.utils.Utils;

/** Searches a topic backwards for one name's records. Only those are decoded. */
final class Lookback {
  private static final long MAX_RECORDS = 5_000_000;
  private static final int MIN_CHUNK = 16;
  private static final int MAX_CHUNK = 200_000;
  private static final Duration POLL = Duration.ofMillis(100);

  private Lookback() {}

  /** Gives ever older runs of outputs, each oldest first, for as long as more are wanted. */
  static void search(
      Consumer<byte[], byte[]> consumer,
      String topic,
      String name,
      Predicate<List<Output>> wantsMore) {
    int partitions = Topics.partitions(consumer, topic).size();
    if (partitions == 0) {
      return;
    }
    byte[] key = name.getBytes(UTF_8);
    // Where Kafka's producer puts that key.
    TopicPartition partition =
        new TopicPartition(topic, Utils.toPositive(Utils.murmur2(key)) % partitions);
    consumer.assign(List.of(partition));
    long end = consumer.endOffsets(List.of(partition)).getOrDefault(partition, 0L);
    long first =
        Math.max(
            end - MAX_RECORDS,
            consumer.beginningOffsets(List.of(partition)).getOrDefault(partition, 0L));
    // Small at first, since a few large blocks are history enough.
    for (int chunk = MIN_CHUNK; end > first; chunk = Math.min(MAX_CHUNK, 4 * chunk)) {
      long from = Math.max(first, end - chunk);
      if (!wantsMore.test(read(consumer, partition, key, from, end))) {
        return;
      }
      end = from;
    }
  }

  private static List<Output> read(
      Consumer<byte[], byte[]> consumer, TopicPartition partition, byte[] key, long from, long to) {
    List<Output> found = new ArrayList<>();
    consumer.seek(partition, from);
    long movedAt = System.nanoTime();
    for (long position = from; position < to; ) {
      for (ConsumerRecord<byte[], byte[]> record : consumer.poll(POLL)) {
        if (record.offset() < to && Arrays.equals(record.key(), key)) {
          found.addAll(OutputDecoder.decode(key, record.value()));
        }
      }
      if (consumer.position(partition) > position) {
        position = consumer.position(partition);
        movedAt = System.nanoTime();
      } else if (System.nanoTime() - movedAt > TopicTail.PATIENCE.toNanos()) {
        throw new TimeoutException();
      }
    }
    return found;
  }
}
