package io.tapline.kafka.source;

import io.tapline.config.InputSettings.Format;
import io.tapline.config.Settings;
import io.tapline.kafka.source.SourceEvents.Pace;
import java.util.Collection;
import java.util.HashSet;
import java.util.Set;
import org.apache.kafka.common.TopicPartition;

/**
 * Decides which of a reader's partitions may go on, so that a channel whose records lie in several
 * is never further out of order than {@link io.tapline.order.ReorderBuffer} can mend.
 *
 * <p>Unordered records are kept level by sample time, through each partition's {@link
 * PartitionLead}. Keyed records need no pacing while each key keeps to its partition. Once
 * partitions are added, keys move, and until the job has caught up they are read level by the time
 * of their sending.
 */
final class Pacing {
  /** All partitions together run this far ahead of the slowest: some 4,000 single samples. */
  private static final long SEND_STEP_BYTES = 1 << 20;

  /**
   * A new partition's first records are read level too. If a flood of names then fills the limit on
   * channels, those that came before it have their place, whichever partition they are in.
   */
  private static final int OPENING_RECORDS = 10_000;

  private final boolean reorderAll;

  /** An edge node's messages have several keys, and so lie in several partitions. */
  private final boolean isSparkplug;

  private final Set<TopicPartition> opening = new HashSet<>();
  private Pace pace = Pace.UNKNOWN;
  private boolean merging;

  Pacing(Settings settings) {
    isSparkplug = settings.input().format() == Format.SPARKPLUG;
    reorderAll =
        !settings.input().reorder().isZero()
            || (isSparkplug && settings.kafka().hasSeveralInputs());
  }

  void open(TopicPartition partition) {
    opening.add(partition);
  }

  void follow(Pace all, Collection<Partition> partitions) {
    pace = all;
    follow(partitions);
  }

  void follow(Collection<Partition> partitions) {
    partitions.forEach(partition -> partition.lead.follow(pace.front()));
  }

  /** Whether every partition has its reader, and has shown how far it is. */
  boolean isKnown() {
    return pace.front() != PartitionLead.UNKNOWN;
  }

  void setMerging(boolean merging) {
    this.merging = merging;
  }

  /** Whether the partition's next record must be put in order of sample time. */
  boolean isScattered(Partition partition) {
    return reorderAll || (partition.hasSiblings && (isSparkplug || !partition.nextHasKey()));
  }

  /** Whether a keyed record's channel may have earlier ones in another partition. */
  boolean isMerged(Partition partition) {
    return merging && partition.hasSiblings;
  }

  /** Whether the partition has a record whose turn has come. */
  boolean mayEmit(Partition partition) {
    return partition.hasFetched() && !leads(partition) && isDue(partition);
  }

  /** Whether the partition's next record was sent early enough. */
  boolean isDue(Partition partition) {
    return partition.nextSentAt() <= pace.sendFront() || isScattered(partition);
  }

  /** Records that were dropped for room are fetched again only once they can be used. */
  boolean needsRecords(Partition partition) {
    return partition.isDropped() ? !leads(partition) && isDue(partition) : !partition.hasFetched();
  }

  /** The slowest of these partitions. */
  Pace paceOf(Collection<Partition> partitions) {
    Pace own = Pace.OF_NONE;
    for (Partition partition : partitions) {
      own = own.and(new Pace(1, front(partition), sendFront(partition)));
    }
    return own;
  }

  /** A partition that waits in one way holds up none in the other, or two might wait for ever. */
  private long front(Partition partition) {
    boolean waits = (partition.hasFetched() || partition.isDropped()) && !isDue(partition);
    return waits && pace.sendFront() != PartitionLead.UNKNOWN
        ? PartitionLead.NO_LIMIT
        : partition.front();
  }

  private long sendFront(Partition partition) {
    if (partition.isAtEnd() || partition.recordsGiven() >= OPENING_RECORDS) {
      opening.remove(partition.id);
    }
    boolean level = isMerged(partition) || opening.contains(partition.id);
    return level && !isScattered(partition) && !leads(partition)
        ? partition.sendFront(SEND_STEP_BYTES / Math.max(1, pace.partitions()))
        : PartitionLead.NO_LIMIT;
  }

  private boolean leads(Partition partition) {
    return partition.lead.isTooFar(pace.partitions());
  }
}
