package io.tapline.flink.runtime;

import org.apache.flink.configuration.ReadableConfig;
import org.apache.flink.configuration.TaskManagerOptions;
import org.apache.flink.runtime.execution.Environment;

/**
 * How one subtask spends its share of the heap, so that no input can take more. Not part of the
 * API.
 *
 * @param heap the whole heap, in bytes
 * @param subtasks how many share it
 */
public record HeapShare(long heap, int subtasks) {
  /** For Flink, Kafka's clients and inputs that wait for their turn. */
  private static final long FIXED_BYTES = 200 << 20;

  /**
   * State on the heap needs this many times its size, for the cache, gathered inputs, the {@link
   * SnapshotCopies} and the collector.
   */
  private static final double HEAP_PER_STATE = 1.75;

  /** The share of one of so many subtasks, on a TaskManager with these options. */
  public static HeapShare of(ReadableConfig taskManager, int parallelism) {
    return new HeapShare(
        Runtime.getRuntime().maxMemory(),
        Math.min(parallelism, taskManager.get(TaskManagerOptions.NUM_TASK_SLOTS)));
  }

  /** The share of a task. */
  public static HeapShare of(Environment task) {
    return of(
        task.getTaskManagerInfo().getConfiguration(),
        task.getTaskInfo().getNumberOfParallelSubtasks());
  }

  /** For what groups and joins know, of which keyed state holds a copy. */
  public long forMeetings() {
    return part(8);
  }

  /** For fetched records, of which many are held only while partitions wait for each other. */
  public long forFetching() {
    return part(6);
  }

  /**
   * For live channels in front of keyed state: 35,000 default ones in 2 GB. A snapshot may copy
   * half as much.
   */
  public long forCache() {
    return part(8);
  }

  /** For the channels that have inputs waiting for their turn. */
  public long forLanes() {
    return part(8);
  }

  /** For inputs that are gathered by channel, in a backlog. */
  public long forBatch(boolean stateOnHeap) {
    return part(stateOnHeap ? 24 : 5);
  }

  /** For channels that are kept on the heap. */
  public long forChannels() {
    return (long) ((double) Math.max(heap / 4, heap - FIXED_BYTES) / HEAP_PER_STATE / subtasks);
  }

  private long part(int divisor) {
    return heap / divisor / subtasks;
  }
}
