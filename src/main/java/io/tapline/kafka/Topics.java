package io.tapline.kafka;

import static java.util.stream.Collectors.toMap;
import static java.util.stream.Collectors.toSet;

import io.tapline.config.KafkaSettings;
import io.tapline.config.Settings;
import io.tapline.config.TaplineException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.DescribeTopicsOptions;
import org.apache.kafka.clients.admin.ListOffsetsResult.ListOffsetsResultInfo;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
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
  private static boolean isInput(Settings settings, String topic) {
    KafkaSettings kafka = settings.kafka();
    String pattern = kafka.inputPattern();
    if (pattern == null) {
      return kafka.inputs().contains(topic);
    }
    // That of forecasts stays the job's own after they are turned off.
    return topic.matches(pattern)
        && !written(settings).contains(topic)
        && !topic.equals(kafka.forecasts());
  }

  /** The topics that the job writes to. */
  public static List<String> written(Settings settings) {
    return Stream.concat(
            settings.outputTopics().stream(), Stream.of(commits(settings.job().name())))
        .distinct()
        .toList();
  }

  /**
   * The input topics.
   *
   * @throws TaplineException if one that the settings name does not exist
   */
  public static Collection<TopicDescription> inputs(Admin admin, Settings settings) {
    Collection<TopicDescription> existing = existingInputs(admin, settings);
    Set<String> names = existing.stream().map(TopicDescription::name).collect(toSet());
    for (String topic : settings.kafka().inputs()) {
      if (!names.contains(topic)) {
        throw new TaplineException(
            "the input topic %s does not exist on %s, or this user may not see it; create it, or set kafka.input"
                .formatted(topic, settings.kafka().servers()));
      }
    }
    return existing;
  }

  /** Those of the input topics that exist. */
  public static Collection<TopicDescription> existingInputs(Admin admin, Settings settings) {
    return describe(
        admin,
        await(admin.listTopics().names()).stream()
            .filter(topic -> isInput(settings, topic))
            .toList());
  }

  /** Those of some topics that exist. */
  public static Collection<TopicDescription> describe(Admin admin, Collection<String> topics) {
    return describe(admin, topics, new DescribeTopicsOptions());
  }

  /** Those of some topics that exist, asked in a particular way. */
  public static Collection<TopicDescription> describe(
      Admin admin, Collection<String> topics, DescribeTopicsOptions options) {
    List<TopicDescription> found = new ArrayList<>();
    for (Future<TopicDescription> answer :
        admin.describeTopics(topics, options).topicNameValues().values()) {
      try {
        found.add(await(answer));
      } catch (UnknownTopicOrPartitionException e) {
        // Deleted a moment ago, or never made.
      }
    }
    return found;
  }

  /** The offsets that a consumer group has committed. */
  public static Map<TopicPartition, OffsetAndMetadata> groupOffsets(Admin admin, String group) {
    return await(admin.listConsumerGroupOffsets(group).partitionsToOffsetAndMetadata());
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
    TopicDescription description =
        describe(admin, List.of(topic.name())).stream()
            .findAny()
            .orElseGet(() -> create(admin, topic));
    // A new partition can refuse a producer's first batch and take its second, after which the
    // first is out of sequence for good. So this waits until every leader answers.
    offsets(admin, description, OffsetSpec.latest());
    return description;
  }

  private static TopicDescription create(Admin admin, NewTopic topic) {
    try {
      await(admin.createTopics(List.of(topic)).all());
    } catch (TopicExistsException e) {
      // Another subtask was quicker.
    }
    return whenKnown(() -> await(admin.describeTopics(List.of(topic.name())).allTopicNames()))
        .values()
        .iterator()
        .next();
  }

  /** Asks about a topic that was created a moment ago, of which not every broker may know yet. */
  public static <T> T whenKnown(Supplier<T> question) {
    for (int attempt = 1; ; attempt++) {
      try {
        return question.get();
      } catch (UnknownTopicOrPartitionException e) {
        if (attempt == DESCRIBE_ATTEMPTS) {
          throw e;
        }
        LockSupport.parkNanos(DESCRIBE_PAUSE.toNanos());
      }
    }
  }

  /** An offset of each of a topic's partitions. */
  public static Map<TopicPartition, ListOffsetsResultInfo> offsets(
      Admin admin, TopicDescription topic, OffsetSpec which) {
    Map<TopicPartition, OffsetSpec> question =
        topic.partitions().stream()
            .collect(
                toMap(info -> new TopicPartition(topic.name(), info.partition()), info -> which));
    return whenKnown(() -> await(admin.listOffsets(question).all()));
  }

  /** None if the topic does not exist. */
  public static List<TopicPartition> partitions(Consumer<byte[], byte[]> consumer, String topic) {
    return consumer.partitionsFor(topic).stream()
        .map(info -> new TopicPartition(topic, info.partition()))
        .toList();
  }

  /** Gives the records from where a consumer is to where its partitions now end. */
  public static void readToEnd(
      Consumer<byte[], byte[]> consumer,
      java.util.function.Consumer<ConsumerRecord<byte[], byte[]>> records) {
    Map<TopicPartition, Long> ends = consumer.endOffsets(consumer.assignment());
    while (ends.entrySet().stream()
        .anyMatch(end -> consumer.position(end.getKey()) < end.getValue())) {
      consumer.poll(POLL_TIMEOUT).forEach(records);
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
