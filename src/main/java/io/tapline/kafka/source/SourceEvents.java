package io.tapline.kafka.source;

import java.util.Map;
import org.apache.flink.api.connector.source.SourceEvent;

/** What the enumerator and the readers tell each other. */
final class SourceEvents {
  private SourceEvents() {}

  /**
   * To the readers, who read nothing before it.
   *
   * @param topics the input topics that exist
   * @param mergeUntil keyed records that reached Kafka by this wall-clock time may have changed
   *     partition, and are merged in the order of their sending; 0 if none
   */
  record Layout(Map<String, TopicShape> topics, long mergeUntil) implements SourceEvent {
    int partitions() {
      return topics.values().stream().mapToInt(TopicShape::partitions).sum();
    }
  }

  /**
   * How far the slowest partition has got: of one reader, or to the readers of all. Flink's
   * watermark alignment cannot keep partitions level, since its drift is a fixed time, and no time
   * suits both an hourly meter and an 8 kHz microphone.
   *
   * @param partitions how many it speaks for
   * @param front the sample time that unordered records should not run far past; see {@link
   *     PartitionLead}
   * @param sendFront the time of sending up to which keyed records may be read
   */
  record Pace(int partitions, long front, long sendFront) implements SourceEvent {
    static final Pace UNKNOWN = new Pace(1, PartitionLead.UNKNOWN, PartitionLead.UNKNOWN);
    static final Pace OF_NONE = new Pace(0, PartitionLead.NO_LIMIT, PartitionLead.NO_LIMIT);

    Pace and(Pace other) {
      return new Pace(
          partitions + other.partitions,
          Math.min(front, other.front),
          Math.min(sendFront, other.sendFront));
    }
  }

  /**
   * From a reader.
   *
   * @param pace of its own partitions
   * @param mergedUntil {@link Layout#mergeUntil()} once it has read that far, and else 0
   * @param behind whether it has input that has waited for some seconds
   */
  record Progress(Pace pace, long mergedUntil, boolean behind) implements SourceEvent {}
}
