package io.tapline.kafka.commit;

import org.apache.flink.runtime.state.KeyGroupRangeAssignment;

/**
 * One of the sink's parallel instances.
 *
 * @param index from 0; also the slot that it writes under
 * @param count the parallelism
 * @param keyGroups the maximum parallelism
 */
public record Subtask(int index, int count, int keyGroups) {
  /** Whether it looks after a slot, which may be left from a larger parallelism. */
  boolean keeps(int slot) {
    return Math.floorMod(slot, count) == index;
  }

  /** Whether a channel's new results come through this subtask. */
  boolean serves(String channel) {
    return KeyGroupRangeAssignment.assignKeyToParallelOperator(channel, keyGroups, count) == index;
  }
}
