package io.tapline.kafka.source;

import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import org.apache.flink.connector.kafka.source.split.KafkaPartitionSplit;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.TopicPartition;

/** How far one partition has been read, and how that compares with its end. */
final class Partition {
  /**
   * A partition's end at a moment.
   *
   * @param offset the last stable offset
   * @param askedAt the wall-clock time just before the broker was asked
   */
  record End(long offset, long askedAt) {
    static final End UNKNOWN = new End(Long.MAX_VALUE, Long.MIN_VALUE);
  }

  final TopicPartition id;
  final Lead lead = new Lead();

  /** Whether its topic has other partitions, over which unkeyed records scatter. */
  boolean hasSiblings;

  private Iterator<ConsumerRecord<byte[], byte[]>> fetched = Collections.emptyIterator();
  private boolean everFetched;
  private long offset;
  private long offsetAfterFetched;
  private End latestEnd = End.UNKNOWN;

  /** Kept until it is reached, since a reader that lags never reaches the latest. */
  private End goal = End.UNKNOWN;

  private long completeAt = Long.MIN_VALUE;

  Partition(KafkaPartitionSplit split) {
    id = split.getTopicPartition();
    // A partition found later starts at "earliest", which for a new one is 0.
    offset = Math.max(0, split.getStartingOffset());
  }

  /** The offset of the next record to emit. */
  long offset() {
    return offset;
  }

  void skipTo(long newOffset) {
    offset = newOffset;
  }

  /** Takes a poll's records. The offset after them also passes transaction markers. */
  void add(List<ConsumerRecord<byte[], byte[]>> records, long offsetAfter) {
    fetched = records.iterator();
    everFetched = true;
    offsetAfterFetched = offsetAfter;
    if (records.isEmpty()) {
      offset = offsetAfter;
    }
  }

  boolean hasFetched() {
    return fetched.hasNext();
  }

  ConsumerRecord<byte[], byte[]> next() {
    ConsumerRecord<byte[], byte[]> record = fetched.next();
    offset = fetched.hasNext() ? record.offset() + 1 : offsetAfterFetched;
    return record;
  }

  void noteEnd(End end) {
    latestEnd = end;
    if (goal.askedAt <= completeAt) {
      goal = end;
    }
  }

  /** Every record that the partition held at this wall-clock time has been emitted. */
  long completeAt() {
    if (hasReached(latestEnd)) {
      completeAt = latestEnd.askedAt;
    } else if (hasReached(goal)) {
      completeAt = Math.max(completeAt, goal.askedAt);
    }
    return completeAt;
  }

  /** The sample time that other partitions should not run far past. */
  long front() {
    return hasReached(latestEnd) ? Lead.NO_LIMIT : lead.front();
  }

  /**
   * Before any fetch, an end below the offset is a log that shrank, which that fetch will report.
   */
  private boolean hasReached(End end) {
    return offset == end.offset || (offset > end.offset && everFetched);
  }

  long lag() {
    return latestEnd.equals(End.UNKNOWN) ? 0 : Math.max(0, latestEnd.offset - offset);
  }
}
