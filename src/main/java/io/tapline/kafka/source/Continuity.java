package io.tapline.kafka.source;

import io.tapline.channel.Origin;
import io.tapline.channel.Reject;
import io.tapline.config.Settings;
import io.tapline.config.TaplineException;
import io.tapline.flink.runtime.Incurable;
import io.tapline.kafka.OlderState;
import io.tapline.kafka.Topics;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.DescribeTopicsOptions;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.clients.consumer.LogTruncationException;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.consumer.OffsetOutOfRangeException;
import org.apache.kafka.common.TopicPartition;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Checks that the partitions which a reader goes on in are those that it has read so far. */
final class Continuity {
  private static final Logger LOG = LoggerFactory.getLogger(Continuity.class);

  /** A checkpoint's own timeout, so that a short outage of the broker only delays one. */
  private static final int OUTAGE_MILLIS = 600_000;

  private final Settings settings;
  private final Admin admin;
  private final Consumer<Reject> losses;
  private final Map<String, TopicShape> inUse = new HashMap<>();

  /** Gives {@code losses} a reject for each stretch of input that is gone. */
  Continuity(Settings settings, Admin admin, Consumer<Reject> losses) {
    this.settings = settings;
    this.admin = admin;
    this.losses = losses;
  }

  /** Takes the enumerator's word on the topics. */
  void follow(Map<String, TopicShape> topics) {
    topics.forEach(this::requireUnchanged);
    inUse.putAll(topics);
  }

  /**
   * Asks the broker, before a checkpoint makes final what was read. Records do not say which topic
   * of a name they came from, or that their key has moved to another partition.
   */
  void confirm(Collection<Partition> partitions) {
    List<String> names = partitions.stream().map(read -> read.id.topic()).distinct().toList();
    DescribeTopicsOptions patiently = new DescribeTopicsOptions().timeoutMs(OUTAGE_MILLIS);
    for (TopicDescription topic : Topics.describe(admin, names, patiently)) {
      requireUnchanged(topic.name(), TopicShape.of(topic));
    }
  }

  /** The restart goes back to a checkpoint from before the change, and meets it from there. */
  private void requireUnchanged(String topic, TopicShape now) {
    TopicShape earlier = inUse.get(topic);
    if (earlier != null && now.supersedes(earlier)) {
      throw new TaplineException(
          "the input topic %s %s"
              .formatted(
                  topic, now.isSameTopicAs(earlier) ? "has new partitions" : "was made anew"));
    }
  }

  /** The split to read a topic from as it now is. */
  InputSplit resume(InputSplit split, TopicShape topic) {
    TopicPartition id = split.partition();
    boolean exists = id.partition() < topic.partitions();
    boolean unknown = split.topicId().equals(TopicShape.UNKNOWN_ID);
    if (unknown ? exists : split.topicId().equals(topic.id())) {
      return split;
    }
    lose(
        id,
        split.offset(),
        "the topic of %s, which was read up to offset %d, has been made anew or is on another cluster"
            .formatted(id, split.offset()),
        "read the new topic from its start");
    return new InputSplit(id, topic.id(), exists ? start(id) : 0, InputSplit.NO_EPOCH);
  }

  /** Formats 1 and 2 know little of their marks, but the group tells if the job went further. */
  void requireNewestOfFormat2(List<InputSplit> splits) {
    if (splits.stream().noneMatch(split -> split.topicId().equals(TopicShape.UNKNOWN_ID))) {
      return;
    }
    String group = settings.job().name();
    Map<TopicPartition, OffsetAndMetadata> progress = Topics.groupOffsets(admin, group);
    for (InputSplit split : splits) {
      OffsetAndMetadata read = progress.get(split.partition());
      if (split.topicId().equals(TopicShape.UNKNOWN_ID)
          && read != null
          && read.offset() > split.offset()) {
        OlderState.refuseUnlessAccepted(
            settings,
            "the consumer group %s has read %s further than this state has"
                .formatted(group, split.partition()));
      }
    }
  }

  /** Reports what a partition was known to hold, unread, when its topic was deleted. */
  void noteDeleted(Partition partition) {
    if (partition.lag() > 0) {
      report(
          partition.id,
          partition.offset(),
          "%s was deleted before it was read from offset %d on"
              .formatted(partition.id, partition.offset()));
    }
  }

  /** Moves a partition whose next offset the broker does not have. */
  void mend(Partition partition, OffsetOutOfRangeException error) {
    confirm(List.of(partition));
    long wanted = partition.offset();
    long next = start(partition.id);
    if (wanted < next) {
      report(
          partition.id,
          wanted,
          "offsets %d to %d of %s were deleted before they were read"
              .formatted(wanted, next - 1, partition.id));
    } else {
      if (error instanceof LogTruncationException cut
          && cut.divergentOffsets().get(partition.id) != null) {
        next =
            Math.max(
                next, Objects.requireNonNull(cut.divergentOffsets().get(partition.id)).offset());
      }
      lose(
          partition.id,
          wanted,
          "%s no longer has the records before offset %d that were read from it: it was cut short or made anew"
              .formatted(partition.id, wanted),
          "read it from offset " + next);
    }
    partition.skipTo(next);
  }

  private long start(TopicPartition id) {
    return Topics.await(admin.listOffsets(Map.of(id, OffsetSpec.earliest())).partitionResult(id))
        .offset();
  }

  private void lose(TopicPartition id, long offset, String what, String wayOn) {
    if (!settings.job().acceptLoss()) {
      throw Incurable.because(
          "%s. To keep the models and %s, run once with --set job.accept-loss=true"
              .formatted(what, wayOn));
    }
    report(id, offset, what);
  }

  private void report(TopicPartition id, long offset, String what) {
    LOG.error("input lost: {}", what);
    losses.accept(
        new Reject(
            Reject.Reason.INPUT_LOST, what, new Origin(id.topic(), id.partition(), offset), ""));
  }
}
