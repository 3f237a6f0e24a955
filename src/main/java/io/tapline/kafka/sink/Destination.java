package io.tapline.kafka.sink;

import io.tapline.config.KafkaSettings;
import io.tapline.config.Settings;
import io.tapline.config.TaplineException;
import io.tapline.kafka.Clients;
import io.tapline.kafka.Topics;
import io.tapline.kafka.commit.WriterId;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.Config;
import org.apache.kafka.clients.admin.ConfigEntry;
import org.apache.kafka.clients.admin.DescribeTopicsOptions;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.acl.AclOperation;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.config.TopicConfig;
import org.apache.kafka.common.errors.AuthorizationException;

/**
 * The topics that the job writes to, and producers that suit them.
 *
 * @param settings the job's
 * @param replicas of a topic that the job creates; empty for the broker's default
 * @param maxBatchBytes the most that the output topics and the producer take at once
 * @param partitions of the output topics
 */
public record Destination(
    Settings settings, Optional<Short> replicas, int maxBatchBytes, int partitions) {
  private static final String POLICY = TopicConfig.CLEANUP_POLICY_CONFIG;

  private static final String COMPACTION_RISK =
      "compaction would remove results, and refuses rejects, which have no key";

  /** With no input topic to follow yet, as many as a cluster usually gives. */
  private static final int USUAL_REPLICAS = 3;

  /** The producer's default, just under a stock broker's limit. */
  private static final int MAX_REQUEST_BYTES = 1 << 20;

  /** Large batches halve the cost of sending. One for each partition may fill half the buffer. */
  private static final int ALL_BATCHES_BYTES = 16 << 20;

  private static final int MIN_BATCH_BYTES = 16 << 10;
  private static final int MAX_BATCH_BYTES = 768 << 10;

  /** Results wait for their checkpoint anyway. */
  private static final int TRANSACTIONAL_LINGER_MILLIS = 50;

  /**
   * Creates the topics that are missing.
   *
   * @throws TaplineException if one that exists is of a kind that would lose results
   */
  public static Destination prepare(Admin admin, Settings settings) {
    KafkaSettings kafka = settings.kafka();
    Optional<Short> replicas = replicasOfInput(admin, settings);
    String requestLimit = kafka.properties().get(ProducerConfig.MAX_REQUEST_SIZE_CONFIG);
    int limit = requestLimit == null ? MAX_REQUEST_BYTES : Integer.parseInt(requestLimit);
    int partitions = 0;
    for (String topic : settings.outputTopics()) {
      NewTopic wanted = outputTopic(topic, replicas);
      partitions += writable(admin, wanted).partitions().size();
      Config config = checkedConfig(admin, wanted, COMPACTION_RISK);
      limit =
          Math.min(
              limit,
              value(config, TopicConfig.MAX_MESSAGE_BYTES_CONFIG)
                  .map(Integer::parseInt)
                  .orElse(limit));
    }
    return new Destination(settings, replicas, limit, partitions);
  }

  private static NewTopic outputTopic(String name, Optional<Short> replicas) {
    return new NewTopic(name, Optional.empty(), replicas)
        .configs(Map.of(POLICY, TopicConfig.CLEANUP_POLICY_DELETE));
  }

  /**
   * Creates the topic of forecasts, for a job in which only a set control asks for any.
   *
   * @throws TaplineException if it cannot be used
   */
  void prepareForecasts() {
    KafkaSettings kafka = settings.kafka();
    if (Topics.written(settings).contains(kafka.forecasts())
        || kafka.inputs().contains(kafka.forecasts())) {
      throw new TaplineException("kafka.forecasts must differ from the job's other topics");
    }
    try (Admin admin = Clients.admin(kafka)) {
      NewTopic wanted = outputTopic(kafka.forecasts(), replicas);
      writable(admin, wanted);
      checkedConfig(admin, wanted, COMPACTION_RISK);
    }
  }

  /** Asks at the start, since the first record of a topic such as the alarms' may take weeks. */
  private static TopicDescription writable(Admin admin, NewTopic wanted) {
    String lack = "this Kafka user may not %s the topic " + wanted.name() + "; %s";
    TopicDescription topic;
    try {
      topic = Topics.ensure(admin, wanted);
    } catch (AuthorizationException e) {
      throw new TaplineException(
          lack.formatted(
              "create or see", "have it created, with the right to describe, read and write it"),
          e);
    }
    DescribeTopicsOptions rights = new DescribeTopicsOptions().includeAuthorizedOperations(true);
    for (TopicDescription found : Topics.describe(admin, List.of(wanted.name()), rights)) {
      // Not every service tells.
      Set<AclOperation> allowed = found.authorizedOperations();
      if (allowed != null && !allowed.isEmpty() && !allowed.contains(AclOperation.WRITE)) {
        throw new TaplineException(lack.formatted("write to", "have that right granted"));
      }
    }
    return topic;
  }

  /** Creates the commit log of a job name if need be, and gives the topic's id. */
  Uuid openLog(Admin admin, String job) {
    // It has no other setting, since managed services refuse most.
    NewTopic wanted =
        new NewTopic(Topics.commits(job), Optional.of(1), replicas)
            .configs(Map.of(POLICY, TopicConfig.CLEANUP_POLICY_COMPACT));
    Uuid id = Topics.ensure(admin, wanted).topicId();
    checkedConfig(
        admin, wanted, "retention would delete the proof of which results were committed");
    return id;
  }

  /** The job's own topics that a broker's loss would take away, although its input would last. */
  List<String> fragileTopics(Admin admin) {
    return Topics.describe(admin, Topics.written(settings)).stream()
        .filter(topic -> replicas.isPresent() && replicasOf(topic) == 1)
        .map(TopicDescription::name)
        .toList();
  }

  private static Optional<Short> replicasOfInput(Admin admin, Settings settings) {
    int replicas =
        Topics.existingInputs(admin, settings).stream()
            .mapToInt(Destination::replicasOf)
            .max()
            .orElseGet(() ->
                Math.min(USUAL_REPLICAS, Topics.await(admin.describeCluster().nodes()).size()));
    // The broker's default is never worse than one.
    return replicas > 1 ? Optional.of((short) replicas) : Optional.empty();
  }

  /** The least, since a partition that is being moved has more for a while. */
  private static int replicasOf(TopicDescription topic) {
    return topic.partitions().stream().mapToInt(info -> info.replicas().size()).min().orElse(1);
  }

  /** A topic's settings, if it has the cleanup policy that it would have been created with. */
  private static Config checkedConfig(Admin admin, NewTopic wanted, String risk) {
    Config config = config(admin, wanted.name());
    String policy = wanted.configs().get(POLICY);
    // An empty policy cleans up nothing, which suits any topic.
    String found = value(config, POLICY).orElse("");
    if (!found.isEmpty() && !found.equals(policy)) {
      throw new TaplineException(
          "the topic %s has cleanup.policy=%s, and %s; set its cleanup.policy to %s"
              .formatted(wanted.name(), found, risk, policy));
    }
    return config;
  }

  /** Empty without the right to ask. */
  private static Config config(Admin admin, String topic) {
    List<ConfigResource> resource = List.of(new ConfigResource(ConfigResource.Type.TOPIC, topic));
    try {
      return Topics.whenKnown(() -> Topics.await(admin.describeConfigs(resource).all()))
          .values()
          .iterator()
          .next();
    } catch (AuthorizationException e) {
      return new Config(List.of());
    }
  }

  private static Optional<String> value(Config config, String key) {
    return Optional.ofNullable(config.get(key)).map(ConfigEntry::value);
  }

  Producer<byte[], byte[]> plainProducer() {
    return producer(Map.of());
  }

  Producer<byte[], byte[]> transactionalProducer(WriterId id) {
    return producer(
        Map.of(
            ProducerConfig.TRANSACTIONAL_ID_CONFIG, id,
            ProducerConfig.TRANSACTION_TIMEOUT_CONFIG,
                settings.kafka().transactionTimeout().toMillis(),
            ProducerConfig.LINGER_MS_CONFIG, TRANSACTIONAL_LINGER_MILLIS));
  }

  private Producer<byte[], byte[]> producer(Map<String, ?> particular) {
    Map<String, Object> defaults = new HashMap<>(particular);
    int share =
        Math.max(MIN_BATCH_BYTES, Math.min(MAX_BATCH_BYTES, ALL_BATCHES_BYTES / partitions));
    defaults.put(ProducerConfig.BATCH_SIZE_CONFIG, Math.min(share, maxBatchBytes));
    return Clients.producer(settings.kafka(), defaults);
  }
}
