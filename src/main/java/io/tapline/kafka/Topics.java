package io.tapline.kafka;

import static java.util.stream.Collectors.toMap;
import static java.util.stream.Collectors.toSet;

import io.tapline.config.KafkaSettings;
import io.tapline.config.Settings;
import io.tapline.config.TaplineException;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.InterruptException;
import org.apache.kafka.common.errors.TopicExistsException;
import org.apache.kafka.common.errors.UnknownTopicOrPartitionException;

/** The job's topics, and the broker's answers about them. */
public final class Topics {
  private static final int DESCRIBE_ATTEMPTS = 100;
  private static final Duration DESCRIBE_PAUSE = Duration.ofMillis(100);
  private static final Duration POLL_TIMEOUT = Duration.ofMillis(100);

  private Topics() {}

  /** The topic that records which of the job's transactions were committed. */
  public static String commits(String jobName) {
    return jobName + "-commits";
  }

  /** Whether a topic is input. A pattern never matches what the job itself writes. */
  public static boolean isInput(Settings settings, String topic) {
    KafkaSettings kafka = settings.kafka();
    String pattern = kafka.inputPattern();
    if (pattern == null) {
      return kafka.inputs().contains(topic);
    }
    return topic.matches(pattern)
        && !List.of(kafka.output(), kafka.rejects(), commits(settings.job().name()))
            .contains(topic);
  }

  /**
   * The partitions of the input topics.
   *
   * @throws TaplineException if a topic that the settings name does not exist
   */
  public static Set<TopicPartition> inputPartitions(Admin admin, Settings settings) {
    Set<String> existing = await(admin.listTopics().names());
    for (String topic : settings.kafka().inputs()) {
      if (!existing.contains(topic)) {
        throw new TaplineException(
            "the input topic %s does not exist on %s, or this user may not see it; create it, or set kafka.input"
                .formatted(topic, settings.kafka().servers()));
      }
    }
    return partitions(admin, existing.stream().filter(topic -> isInput(settings, topic)).toList());
  }

  /** The partitions of existing topics. */
  public static Set<TopicPartition> partitions(Admin admin, Collection<String> topics) {
    return await(admin.describeTopics(topics).allTopicNames()).values().stream()
        .flatMap(Topics::partitionsOf)
        .collect(toSet());
  }

  /** A topic with the broker's default partitions and replication. */
  public static NewTopic withDefaults(String name) {
    return new NewTopic(name, Optional.empty(), Optional.empty());
  }

  /**
   * Describes a topic once it takes records, creating it if need be. An existing one needs no right
   * to create.
   */
  public static TopicDescription ensure(Admin admin, NewTopic topic) {
    for (int attempt = 1; ; attempt++) {
      try {
        return describeWhenLed(admin, topic.name());
      } catch (UnknownTopicOrPartitionException e) {
        if (attempt == DESCRIBE_ATTEMPTS) {
          throw e;
        }
      }
      try {
        await(admin.createTopics(List.of(topic)).all());
      } catch (TopicExistsException e) {
        // Created a moment ago, and not every broker knows yet.
        LockSupport.parkNanos(DESCRIBE_PAUSE.toNanos());
      }
    }
  }

  /**
   * A new partition can refuse a producer's first batch and take its second, after which the first
   * is out of sequence for good. So this waits until every leader answers.
   */
  private static TopicDescription describeWhenLed(Admin admin, String name) {
    TopicDescription topic =
        await(admin.describeTopics(List.of(name)).allTopicNames()).values().iterator().next();
    await(
        admin
            .listOffsets(
                partitionsOf(topic)
                    .collect(toMap(partition -> partition, partition -> OffsetSpec.latest())))
            .all());
    return topic;
  }

  private static Stream<TopicPartition> partitionsOf(TopicDescription topic) {
    return topic.partitions().stream()
        .map(info -> new TopicPartition(topic.name(), info.partition()));
  }

  /** Gives the values from where a consumer is to where its partitions now end. */
  public static void readToEnd(
      Consumer<byte[], byte[]> consumer, java.util.function.Consumer<byte[]> values) {
    Map<TopicPartition, Long> ends = consumer.endOffsets(consumer.assignment());
    while (ends.entrySet().stream()
        .anyMatch(end -> consumer.position(end.getKey()) < end.getValue())) {
      consumer.poll(POLL_TIMEOUT).forEach(record -> values.accept(record.value()));
    }
  }

  /** The broker's answer, or Kafka's own exception. */
  public static <T> T await(Future<T> answer) {
    try {
      return answer.get();
    } catch (InterruptedException e) {
      throw new InterruptException(e);
    } catch (ExecutionException e) {
      throw e.getCause() instanceof KafkaException cause ? cause : new KafkaException(e.getCause());
    }
  }
}
