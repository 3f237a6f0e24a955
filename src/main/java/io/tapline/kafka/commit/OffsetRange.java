package io.tapline.kafka.commit;

import org.apache.kafka.common.TopicPartition;

/** The records of a partition from one offset up to, but not including, another. */
public record OffsetRange(TopicPartition partition, long from, long to) {
  /** The one record at an offset. */
  static OffsetRange at(TopicPartition partition, long offset) {
    return new OffsetRange(partition, offset, offset + 1);
  }

  long size() {
    return Math.max(0, to - from);
  }

  /** The part of this that lies in another range of the same partition. */
  OffsetRange within(OffsetRange other) {
    return new OffsetRange(partition, Math.max(from, other.from), Math.min(to, other.to));
  }
}
