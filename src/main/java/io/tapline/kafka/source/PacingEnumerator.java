package io.tapline.kafka.source;

import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntSupplier;
import org.apache.flink.api.connector.source.SourceEvent;
import org.apache.flink.api.connector.source.SplitEnumerator;
import org.apache.flink.api.connector.source.SplitEnumeratorContext;
import org.apache.flink.connector.kafka.source.enumerator.KafkaSourceEnumState;
import org.apache.flink.connector.kafka.source.split.KafkaPartitionSplit;
import org.jspecify.annotations.Nullable;

/**
 * The stock enumerator, which also tells all readers how far the slowest partition has got. Flink's
 * watermark alignment cannot do that job: its drift is a fixed time, and no time suits both an
 * hourly meter and an 8 kHz microphone. See {@link Lead}.
 */
final class PacingEnumerator implements SplitEnumerator<KafkaPartitionSplit, KafkaSourceEnumState> {
  private static final long ANNOUNCE_MILLIS = 100;

  /** From a reader: how many partitions it reads, and the least of their fronts. */
  record Progress(int partitions, long front) implements SourceEvent {}

  /** To the readers: the least of all fronts, and how many partitions there are. */
  record Pace(int partitions, long front) implements SourceEvent {
    static final Pace UNKNOWN = new Pace(1, Lead.UNKNOWN);
  }

  private final SplitEnumerator<KafkaPartitionSplit, KafkaSourceEnumState> stock;
  private final SplitEnumeratorContext<KafkaPartitionSplit> context;
  private final IntSupplier discoveredPartitions;
  private final Map<Integer, Progress> progress = new HashMap<>();
  private final Map<Integer, Pace> told = new HashMap<>();

  PacingEnumerator(
      SplitEnumerator<KafkaPartitionSplit, KafkaSourceEnumState> stock,
      SplitEnumeratorContext<KafkaPartitionSplit> context,
      IntSupplier discoveredPartitions) {
    this.stock = stock;
    this.context = context;
    this.discoveredPartitions = discoveredPartitions;
  }

  @Override
  public void start() {
    stock.start();
    // A discovery changes the pace too, and no reader reports that.
    context.callAsync(() -> true, (unused, error) -> announce(), ANNOUNCE_MILLIS, ANNOUNCE_MILLIS);
  }

  @Override
  public void handleSourceEvent(int subtask, SourceEvent event) {
    progress.put(subtask, (Progress) event);
    announce();
  }

  private void announce() {
    int partitions = progress.values().stream().mapToInt(Progress::partitions).sum();
    long front = progress.values().stream().mapToLong(Progress::front).min().orElse(Lead.UNKNOWN);
    Pace pace =
        partitions < discoveredPartitions.getAsInt() ? Pace.UNKNOWN : new Pace(partitions, front);
    for (int subtask : progress.keySet()) {
      if (!pace.equals(told.put(subtask, pace))) {
        context.sendEventToSourceReader(subtask, pace);
      }
    }
  }

  /** Flink calls this for every reader that fails, even one with no splits to give back. */
  @Override
  public void addSplitsBack(List<KafkaPartitionSplit> splits, int subtask) {
    progress.remove(subtask);
    told.remove(subtask);
    stock.addSplitsBack(splits, subtask);
  }

  @Override
  public void addReader(int subtask) {
    stock.addReader(subtask);
  }

  @Override
  public void handleSplitRequest(int subtask, @Nullable String host) {
    stock.handleSplitRequest(subtask, host);
  }

  @Override
  public KafkaSourceEnumState snapshotState(long checkpointId) throws Exception {
    return stock.snapshotState(checkpointId);
  }

  @Override
  public void close() throws IOException {
    stock.close();
  }
}
