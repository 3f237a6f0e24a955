package io.tapline.kafka.source;

import io.tapline.config.Settings;
import io.tapline.kafka.Clients;
import io.tapline.kafka.Topics;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.ListOffsetsResult.ListOffsetsResultInfo;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.common.TopicPartition;

/** Lists the input topics, in the enumerator's worker thread. */
final class Discovery implements AutoCloseable {
  /** So many records for each partition before one of them has its first are no longer chance. */
  private static final int HEAD_START_RECORDS = 20;

  /**
   * An input topic.
   *
   * @param shape as it is now
   * @param starts the first offset of each partition; empty if the topic was met before
   * @param mayHaveGrown whether it looks as if it had fewer partitions at its start
   */
  record Found(TopicShape shape, Map<TopicPartition, Long> starts, boolean mayHaveGrown) {}

  private final Settings settings;
  private final Admin admin;
  private final Map<String, TopicShape> met;

  Discovery(Settings settings, Map<String, TopicShape> met) {
    this.settings = settings;
    this.met = new HashMap<>(met);
    admin = Clients.adminOfJob(settings.kafka());
  }

  Map<String, Found> list() {
    Map<String, Found> found = new HashMap<>();
    for (TopicDescription topic : Topics.inputs(admin, settings)) {
      TopicShape shape = TopicShape.of(topic);
      TopicShape earlier = met.get(topic.name());
      found.put(
          topic.name(),
          earlier != null && shape.isSameTopicAs(earlier)
              ? new Found(shape, Map.of(), false)
              : survey(topic));
    }
    found.forEach((name, topic) -> met.put(name, topic.shape));
    return found;
  }

  private Found survey(TopicDescription topic) {
    Map<TopicPartition, Long> starts = new HashMap<>();
    Topics.offsets(admin, topic, OffsetSpec.earliest())
        .forEach((partition, start) -> starts.put(partition, start.offset()));
    return new Found(
        TopicShape.of(topic), starts, starts.size() > 1 && hasLateStarter(topic, starts));
  }

  /** Kafka does not say when partitions were added, but their first records come late. */
  private boolean hasLateStarter(TopicDescription topic, Map<TopicPartition, Long> starts) {
    Map<TopicPartition, ListOffsetsResultInfo> firsts =
        Topics.offsets(admin, topic, OffsetSpec.forTimestamp(0));
    long latest =
        firsts.values().stream().mapToLong(ListOffsetsResultInfo::timestamp).max().orElse(0);
    if (latest <= 0) {
      return false;
    }
    Map<TopicPartition, ListOffsetsResultInfo> ends =
        Topics.offsets(admin, topic, OffsetSpec.latest());
    long before = 0;
    for (var then : Topics.offsets(admin, topic, OffsetSpec.forTimestamp(latest)).entrySet()) {
      long offset = then.getValue().offset();
      before +=
          (offset < 0 ? Objects.requireNonNull(ends.get(then.getKey())).offset() : offset)
              - starts.getOrDefault(then.getKey(), 0L);
    }
    return before > (long) HEAD_START_RECORDS * starts.size();
  }

  @Override
  public void close() {
    admin.close(Duration.ZERO);
  }
}
