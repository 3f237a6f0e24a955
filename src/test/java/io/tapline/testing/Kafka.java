package io.tapline.testing;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.toSet;

import io.tapline.config.KafkaSettings;
import io.tapline.config.Settings;
import io.tapline.kafka.Clients;
import io.tapline.kafka.Topics;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewPartitions;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.admin.RecordsToDelete;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.IsolationLevel;
import org.apache.kafka.common.TopicPartition;

/** What a user does with a broker: make topics, send records, read what is committed. */
public final class Kafka implements AutoCloseable {
  private final KafkaSettings settings;
  private final Admin admin;

  public Kafka(String servers) {
    this(Settings.of("kafka.servers=" + servers).kafka());
  }

  public Kafka(KafkaSettings settings) {
    this.settings = settings;
    admin = Clients.admin(settings);
  }

  public String servers() {
    return settings.servers();
  }

  public Admin admin() {
    return admin;
  }

  public Producer<byte[], byte[]> producer(Map<String, ?> properties) {
    return Clients.producer(settings, properties);
  }

  public void create(String topic, int partitions) {
    create(new NewTopic(topic, partitions, (short) 1));
  }

  public void create(NewTopic topic) {
    Topics.ensure(admin, topic);
  }

  public void delete(String topic) {
    Topics.await(admin.deleteTopics(List.of(topic)).all());
    Child.until("the deletion", () -> !Topics.await(admin.listTopics().names()).contains(topic));
  }

  /** Adds partitions, and waits until they take records. */
  public void grow(String topic, int partitions) {
    Topics.await(admin.createPartitions(Map.of(topic, NewPartitions.increaseTo(partitions))).all());
    Child.until("the new partitions", () -> partitions(topic).size() == partitions);
    Topics.ensure(admin, Topics.withDefaults(topic));
  }

  /** Sends plain JSON records keyed by their channel. */
  public void send(String topic, List<String> records) {
    Topics.ensure(admin, Topics.withDefaults(topic));
    send(records.stream().map(json -> keyed(topic, json)));
  }

  public void send(Stream<ProducerRecord<byte[], byte[]>> records) {
    send(records, Map.of());
  }

  @SuppressWarnings("FutureReturnValueIgnored") // The callback takes the outcome.
  public void send(Stream<ProducerRecord<byte[], byte[]>> records, Map<String, ?> properties) {
    AtomicReference<Exception> failure = new AtomicReference<>();
    Map<String, Object> all =
        new HashMap<>(
            Map.of("batch.size", 65_536, "delivery.timeout.ms", 600_000, "max.block.ms", 600_000));
    all.putAll(properties);
    try (var producer = producer(all)) {
      records.forEach(
          record -> producer.send(record, (_, error) -> failure.compareAndSet(null, error)));
    }
    if (failure.get() != null) {
      throw new AssertionError("a record was not sent", failure.get());
    }
  }

  public static ProducerRecord<byte[], byte[]> keyed(String topic, String json) {
    return new ProducerRecord<>(
        topic, Readings.channelOf(json).getBytes(UTF_8), json.getBytes(UTF_8));
  }

  public static ProducerRecord<byte[], byte[]> unkeyed(String topic, int partition, String json) {
    return new ProducerRecord<>(topic, partition, null, json.getBytes(UTF_8));
  }

  /** How many offsets a topic has taken, counting uncommitted records and transaction markers. */
  public long size(String topic) {
    return partitions(topic).stream().mapToLong(this::end).sum();
  }

  /** How many input records a job's checkpoints have covered. */
  public long progress(String group, String topic) {
    return Topics.groupOffsets(admin, group).entrySet().stream()
        .filter(committed -> committed.getKey().topic().equals(topic))
        .mapToLong(committed -> committed.getValue().offset())
        .sum();
  }

  /** Deletes all of a topic's records, as retention would. */
  public void expire(String topic) {
    for (TopicPartition partition : partitions(topic)) {
      Topics.await(
          admin
              .deleteRecords(Map.of(partition, RecordsToDelete.beforeOffset(end(partition))))
              .all());
    }
  }

  /** The values that a read_committed consumer sees now. */
  public List<String> read(String topic) {
    List<String> values = new ArrayList<>();
    try (Reader reader = new Reader(topic)) {
      reader.readToEnd(values::add);
    }
    return values;
  }

  /** The results that are committed now. */
  public Results results(String topic) {
    return awaitResults(topic, 0);
  }

  /** All committed results, once there are at least so many. */
  public Results awaitResults(String topic, long count) {
    Results results = new Results();
    Child.until(
        "the topic " + topic, () -> Topics.await(admin.listTopics().names()).contains(topic));
    try (Reader reader = new Reader(topic)) {
      Child.until(
          count + " results",
          () -> {
            reader.readToEnd(results);
            return results.count() >= count;
          });
    }
    return results;
  }

  /** The partitions of an existing topic. */
  public Set<TopicPartition> partitions(String topic) {
    return Topics.await(admin.describeTopics(List.of(topic)).topicNameValues().get(topic))
        .partitions()
        .stream()
        .map(info -> new TopicPartition(topic, info.partition()))
        .collect(toSet());
  }

  private long end(TopicPartition partition) {
    return Topics.await(
            admin.listOffsets(Map.of(partition, OffsetSpec.latest())).partitionResult(partition))
        .offset();
  }

  @Override
  public void close() {
    admin.close(Duration.ZERO);
  }

  private final class Reader implements AutoCloseable {
    private final org.apache.kafka.clients.consumer.Consumer<byte[], byte[]> consumer =
        Clients.consumer(settings, IsolationLevel.READ_COMMITTED, Map.of("fetch.max.wait.ms", 50));

    Reader(String topic) {
      consumer.assign(partitions(topic));
      consumer.seekToBeginning(consumer.assignment());
    }

    void readToEnd(Consumer<String> values) {
      Topics.readToEnd(consumer, record -> values.accept(new String(record.value(), UTF_8)));
    }

    @Override
    public void close() {
      consumer.close(CloseOptions.timeout(Duration.ZERO));
    }
  }
}
