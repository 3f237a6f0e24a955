package io.tapline.kafka.source;

import java.util.List;
import java.util.Optional;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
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

  /** A fetched record's objects, beyond its bytes. */
  private static final int RECORD_OVERHEAD_BYTES = 200;

  final TopicPartition id;
  final PartitionLead lead = new PartitionLead();

  /** Whether its topic has other partitions, over which a channel's records may lie. */
  final boolean hasSiblings;

  private final String topicId;
  private List<ConsumerRecord<byte[], byte[]>> fetched = List.of();
  private int next;
  private long fetchedBytes;
  private boolean everFetched;
  private long offset;
  private int leaderEpoch;
  private OffsetAndMetadata afterFetched = new OffsetAndMetadata(0);
  private End latestEnd = End.UNKNOWN;

  /** Kept until it is reached, since a reader that lags never reaches the latest. */
  private End goal = End.UNKNOWN;

  private long completeAt = Long.MIN_VALUE;
  private long recordsGiven;

  // Of the next record if it was fetched and dropped again, and else of the last one given.
  private long lastSentAt = PartitionLead.UNKNOWN;
  private boolean lastHadKey = true;

  private boolean dropped;

  Partition(InputSplit split, TopicShape topic) {
    id = split.partition();
    topicId = topic.id();
    hasSiblings = topic.partitions() > 1;
    offset = split.offset();
    leaderEpoch = split.leaderEpoch();
  }

  InputSplit toSplit() {
    return new InputSplit(id, topicId, offset, leaderEpoch);
  }

  /** The offset of the next record to emit. */
  long offset() {
    return offset;
  }

  /** Where a consumer goes on: after the fetched records, if there are any. */
  OffsetAndMetadata position() {
    return hasFetched()
        ? afterFetched
        : new OffsetAndMetadata(offset, Optional.of(leaderEpoch).filter(epoch -> epoch >= 0), "");
  }

  void skipTo(long newOffset) {
    moveTo(newOffset, Optional.empty());
  }

  /** Takes a poll's records. The position after them also passes transaction markers. */
  void add(List<ConsumerRecord<byte[], byte[]>> records, OffsetAndMetadata after) {
    fetched = records;
    next = 0;
    everFetched = true;
    dropped = false;
    afterFetched = after;
    for (ConsumerRecord<byte[], byte[]> record : records) {
      fetchedBytes += footprint(record);
    }
    if (records.isEmpty()) {
      moveTo(after.offset(), after.leaderEpoch());
    }
  }

  boolean hasFetched() {
    return next < fetched.size();
  }

  /** The memory that the fetched records take, until the last of them is given. */
  long fetchedBytes() {
    return fetchedBytes;
  }

  /** Forgets the fetched records, to make room. */
  void drop() {
    remember(fetched.get(next));
    dropped = true;
    clear();
  }

  /** Whether its records were dropped and have not been fetched again. */
  boolean isDropped() {
    return dropped;
  }

  /** When the next record was sent, as far as is known. */
  long nextSentAt() {
    return hasFetched() ? fetched.get(next).timestamp() : lastSentAt;
  }

  /** Whether the next record has a key, as far as is known. */
  boolean nextHasKey() {
    return hasFetched() ? hasKey(fetched.get(next)) : lastHadKey;
  }

  /** The record that {@link #next} will give. */
  ConsumerRecord<byte[], byte[]> peek() {
    return fetched.get(next);
  }

  ConsumerRecord<byte[], byte[]> next() {
    ConsumerRecord<byte[], byte[]> record = fetched.get(next++);
    remember(record);
    recordsGiven++;
    if (hasFetched()) {
      moveTo(record.offset() + 1, record.leaderEpoch());
    } else {
      moveTo(afterFetched.offset(), afterFetched.leaderEpoch());
      clear();
    }
    return record;
  }

  /** Since this reader started. */
  long recordsGiven() {
    return recordsGiven;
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
    return isAtEnd() ? PartitionLead.NO_LIMIT : lead.front();
  }

  /** The latest time of sending among its next records, of about so many bytes. */
  long sendFront(long bytes) {
    if (!hasFetched()) {
      return isAtEnd() && !dropped ? PartitionLead.NO_LIMIT : lastSentAt;
    }
    long latest = Long.MIN_VALUE;
    long left = bytes;
    for (int i = next; i < fetched.size() && left >= 0; i++) {
      latest = Math.max(latest, fetched.get(i).timestamp());
      left -= footprint(fetched.get(i));
    }
    return latest;
  }

  boolean isAtEnd() {
    return hasReached(latestEnd);
  }

  long lag() {
    return latestEnd.equals(End.UNKNOWN) ? 0 : Math.max(0, latestEnd.offset - offset);
  }

  /**
   * Before any fetch, an end below the offset is a log that shrank, which that fetch will report.
   */
  private boolean hasReached(End end) {
    return offset == end.offset || (offset > end.offset && everFetched);
  }

  private void remember(ConsumerRecord<byte[], byte[]> record) {
    lastSentAt = record.timestamp();
    lastHadKey = hasKey(record);
  }

  /** Some producers send an empty key for none. */
  private static boolean hasKey(ConsumerRecord<byte[], byte[]> record) {
    return record.serializedKeySize() > 0;
  }

  private void moveTo(long newOffset, Optional<Integer> epoch) {
    offset = newOffset;
    leaderEpoch = epoch.orElse(InputSplit.NO_EPOCH);
  }

  private void clear() {
    fetched = List.of();
    next = 0;
    fetchedBytes = 0;
  }

  private static long footprint(ConsumerRecord<byte[], byte[]> record) {
    return RECORD_OVERHEAD_BYTES + (long) record.serializedKeySize() + record.serializedValueSize();
  }
}
