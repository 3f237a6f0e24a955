package io.tapline.kafka.sink;

import io.tapline.config.KafkaSettings;
import io.tapline.config.Settings;
import io.tapline.kafka.Clients;
import io.tapline.kafka.Topics;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.Config;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.config.TopicConfig;
import org.apache.kafka.common.errors.AuthorizationException;

/**
 * The topics that the job writes to, and producers that suit them.
 *
 * @param settings the job's
 * @param commitLog where transactions leave their marks
 * @param maxBatchBytes the most that both output topics and the producer take at once
 * @param partitions of the output topics
 */
record Destination(Settings settings, CommitLog commitLog, int maxBatchBytes, int partitions) {
  /** The producer's default, just under a stock broker's limit. */
  private static final int MAX_REQUEST_BYTES = 1 << 20;

  /** Large batches halve the cost of sending. One for each partition may fill half the buffer. */
  private static final int ALL_BATCHES_BYTES = 16 << 20;

  private static final int MIN_BATCH_BYTES = 16 << 10;
  private static final int MAX_BATCH_BYTES = 768 << 10;

  /** Results wait for their checkpoint anyway. */
  private static final int TRANSACTIONAL_LINGER_MILLIS = 50;

  /** Creates the topics that are missing. */
  static Destination prepare(Admin admin, Settings settings) {
    KafkaSettings kafka = settings.kafka();
    String requestLimit = kafka.properties().get(ProducerConfig.MAX_REQUEST_SIZE_CONFIG);
    int limit = requestLimit == null ? MAX_REQUEST_BYTES : Integer.parseInt(requestLimit);
    int partitions = 0;
    for (String topic : List.of(kafka.output(), kafka.rejects())) {
      partitions += Topics.ensure(admin, Topics.withDefaults(topic)).partitions().size();
      limit = Math.min(limit, maxMessageBytes(admin, topic));
    }
    return new Destination(
        settings, CommitLog.open(admin, settings.job().name()), limit, partitions);
  }

  private static int maxMessageBytes(Admin admin, String topic) {
    try {
      ConfigResource resource = new ConfigResource(ConfigResource.Type.TOPIC, topic);
      Config config =
          Topics.await(admin.describeConfigs(List.of(resource)).all()).values().iterator().next();
      return Integer.parseInt(config.get(TopicConfig.MAX_MESSAGE_BYTES_CONFIG).value());
    } catch (AuthorizationException e) {
      // Without the right to ask, max.request.size is all there is to go by.
      return Integer.MAX_VALUE;
    }
  }

  Producer<byte[], byte[]> promptProducer() {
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
