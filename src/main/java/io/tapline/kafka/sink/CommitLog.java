package io.tapline.kafka.sink;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.tapline.kafka.Topics;
import java.util.Map;
import java.util.Optional;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.config.TopicConfig;

/**
 * The job's commit topic. Each transaction ends with a mark in it, keyed by the writer's slot. A
 * slot's transactions are committed in order, so one was committed, or written again, just if a
 * committed mark of that slot lies at or after its own. Compaction keeps the last mark for ever,
 * whereas the broker forgets a transaction's fate after a week.
 *
 * @param job the job's name
 * @param topicId tells this topic from a later one of the same name
 */
record CommitLog(String job, Uuid topicId) {
  /** Small, since only closed segments are compacted. */
  private static final int SEGMENT_BYTES = 16 << 20;

  /** The job's log, created if need be. */
  static CommitLog open(Admin admin, String job) {
    NewTopic topic =
        new NewTopic(Topics.commits(job), Optional.of(1), Optional.empty())
            .configs(
                Map.of(
                    TopicConfig.CLEANUP_POLICY_CONFIG,
                    TopicConfig.CLEANUP_POLICY_COMPACT,
                    TopicConfig.SEGMENT_BYTES_CONFIG,
                    Integer.toString(SEGMENT_BYTES)));
    return new CommitLog(job, Topics.ensure(admin, topic).topicId());
  }

  static int slotOf(ConsumerRecord<byte[], byte[]> mark) {
    return Integer.parseInt(new String(mark.key(), UTF_8));
  }

  TopicPartition partition() {
    return new TopicPartition(Topics.commits(job), 0);
  }

  /** Adds a mark to the producer's open transaction, and gives its offset. */
  long mark(Producer<byte[], byte[]> producer, int slot) {
    Acknowledgements acknowledgement = new Acknowledgements();
    byte[] key = Integer.toString(slot).getBytes(UTF_8);
    acknowledgement.send(producer, new ProducerRecord<>(Topics.commits(job), 0, key, new byte[0]));
    return acknowledgement.await(producer).get(0).from();
  }
}
