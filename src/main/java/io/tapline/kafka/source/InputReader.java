package io.tapline.kafka.source;

import io.tapline.channel.Input;
import io.tapline.channel.Origin;
import io.tapline.channel.Timed;
import io.tapline.channel.Unordered;
import io.tapline.config.JobSettings.Delivery;
import io.tapline.config.Settings;
import io.tapline.format.RecordDecoder;
import io.tapline.kafka.Topics;
import io.tapline.kafka.source.PacingEnumerator.Pace;
import io.tapline.kafka.source.PacingEnumerator.Progress;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.apache.flink.api.common.eventtime.Watermark;
import org.apache.flink.api.connector.source.ReaderOutput;
import org.apache.flink.api.connector.source.SourceEvent;
import org.apache.flink.api.connector.source.SourceReader;
import org.apache.flink.api.connector.source.SourceReaderContext;
import org.apache.flink.connector.kafka.source.split.KafkaPartitionSplit;
import org.apache.flink.core.io.InputStatus;
import org.apache.flink.metrics.Counter;
import org.apache.flink.util.IOUtils;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/**
 * Decodes one subtask's partitions and marks the inputs that may be out of order. It runs in the
 * task's own thread and never blocks it for more than milliseconds.
 */
final class InputReader implements SourceReader<Input, KafkaPartitionSplit> {
  private static final long REPORT_MILLIS = 10;
  private static final long BUSY_PAUSE_MILLIS = 2;

  /** Spares an idle job's CPU where results wait for a checkpoint anyway. */
  private static final long IDLE_PAUSE_MILLIS = 25;

  /** Bounds the work between two chances for a checkpoint. */
  private static final int RECORDS_PER_TURN = 256;

  private static final int BYTES_PER_TURN = 32 << 10;

  private final Settings settings;
  private final SourceReaderContext context;
  private final boolean reorderAll;
  private final long patienceMillis;
  private final RecordDecoder decoder;
  private final Fetcher fetcher;
  private final EndProbe ends;
  private final Counter recordsIn;

  /** Of topics that are no longer input. Kept, since the enumerator would not assign them again. */
  private final List<KafkaPartitionSplit> dormant = new ArrayList<>();

  private final NavigableMap<Long, Map<TopicPartition, OffsetAndMetadata>> offsetsByCheckpoint =
      new TreeMap<>();
  private Pace pace = Pace.UNKNOWN;
  private @Nullable Progress reported;
  private long reportedAt;
  private long watermark = Long.MIN_VALUE;
  private volatile long lag;

  InputReader(Settings settings, SourceReaderContext context) {
    this.settings = settings;
    this.context = context;
    reorderAll = !settings.input().reorder().isZero();
    patienceMillis = InputSource.patience(settings).toMillis();
    decoder = new RecordDecoder(settings.input());
    fetcher = new Fetcher(settings);
    ends = new EndProbe(settings.kafka());
    recordsIn = context.metricGroup().getIOMetricGroup().getNumRecordsInCounter();
  }

  @Override
  public void start() {
    context.metricGroup().setPendingRecordsGauge(() -> lag);
  }

  @Override
  public InputStatus pollNext(ReaderOutput<Input> output) {
    long now = System.currentTimeMillis();
    if (Math.abs(now - reportedAt) >= REPORT_MILLIS) {
      report(output, now);
    }
    for (Partition partition : fetcher.partitions()) {
      if (mayEmit(partition)) {
        emitSome(partition, output, now);
        return InputStatus.MORE_AVAILABLE;
      }
    }
    return fetcher.poll(output::collect)
        ? InputStatus.MORE_AVAILABLE
        : InputStatus.NOTHING_AVAILABLE;
  }

  /** The consumer has no callback for arriving data, so an idle reader looks again shortly. */
  @Override
  public CompletableFuture<Void> isAvailable() {
    boolean hurried = lag > 0 || settings.job().delivery() == Delivery.AT_LEAST_ONCE;
    return new CompletableFuture<Void>()
        .completeOnTimeout(
            null, hurried ? BUSY_PAUSE_MILLIS : IDLE_PAUSE_MILLIS, TimeUnit.MILLISECONDS);
  }

  private boolean mayEmit(Partition partition) {
    return partition.hasFetched() && !partition.lead.isTooFar(pace.partitions());
  }

  private void emitSome(Partition partition, ReaderOutput<Input> output, long now) {
    Consumer<Input> inOrder =
        input -> {
          partition.lead.pass();
          output.collect(input);
        };
    Consumer<Input> unordered =
        input -> {
          if (input instanceof Timed timed) {
            partition.lead.hold(timed);
            output.collect(new Unordered(timed, now));
          } else {
            inOrder.accept(input);
          }
        };
    int records = 0;
    for (int bytes = 0;
        records < RECORDS_PER_TURN && bytes < BYTES_PER_TURN && partition.hasFetched();
        records++) {
      ConsumerRecord<byte[], byte[]> record = partition.next();
      // Some producers send an empty key for none.
      boolean scattered = record.serializedKeySize() <= 0 && partition.hasSiblings;
      decoder.decode(
          record.key(),
          record.value(),
          record.timestamp() < 0 ? Timed.NO_TIME : record.timestamp(),
          new Origin(record.topic(), record.partition(), record.offset()),
          scattered || reorderAll ? unordered : inOrder);
      bytes += record.serializedValueSize();
    }
    recordsIn.inc(records);
  }

  /** Tells the enumerator this reader's front, and the channels what they need not wait for. */
  private void report(ReaderOutput<Input> output, long now) {
    reportedAt = now;
    ends.update(fetcher.partitions(), now);
    long front = Lead.NO_LIMIT;
    long completeAt = now;
    long totalLag = 0;
    for (Partition partition : fetcher.partitions()) {
      front = Math.min(front, partition.front());
      completeAt = Math.min(completeAt, partition.completeAt());
      totalLag += partition.lag();
    }
    lag = totalLag;
    Progress progress = new Progress(fetcher.partitions().size(), front);
    if (!progress.equals(reported)) {
      context.sendSourceEventToCoordinator(progress);
      reported = progress;
    }
    // Until the pace is known, this reader may yet be given partitions.
    if (pace.front() != Lead.UNKNOWN
        && completeAt != Long.MIN_VALUE
        && completeAt - patienceMillis > watermark) {
      watermark = completeAt - patienceMillis;
      output.emitWatermark(new Watermark(watermark));
    }
  }

  @Override
  public void handleSourceEvents(SourceEvent event) {
    pace = (Pace) event;
    fetcher.partitions().forEach(partition -> partition.lead.follow(pace.front()));
  }

  @Override
  public void addSplits(List<KafkaPartitionSplit> splits) {
    for (KafkaPartitionSplit split : splits) {
      if (Topics.isInput(settings, split.getTopic())) {
        Partition partition = new Partition(split);
        partition.lead.follow(pace.front());
        fetcher.add(partition);
      } else {
        dormant.add(split);
      }
    }
  }

  @Override
  public List<KafkaPartitionSplit> snapshotState(long checkpointId) {
    List<KafkaPartitionSplit> splits = new ArrayList<>(dormant);
    Map<TopicPartition, OffsetAndMetadata> offsets = new HashMap<>();
    for (Partition partition : fetcher.partitions()) {
      splits.add(new KafkaPartitionSplit(partition.id, partition.offset()));
      offsets.put(partition.id, new OffsetAndMetadata(partition.offset()));
    }
    offsetsByCheckpoint.put(checkpointId, offsets);
    return splits;
  }

  @Override
  public void notifyCheckpointComplete(long checkpointId) {
    Map<TopicPartition, OffsetAndMetadata> offsets = offsetsByCheckpoint.get(checkpointId);
    if (offsets != null && !offsets.isEmpty()) {
      fetcher.commit(offsets);
    }
    offsetsByCheckpoint.headMap(checkpointId, true).clear();
  }

  @Override
  public void notifyNoMoreSplits() {}

  @Override
  public void close() throws Exception {
    IOUtils.closeAll(ends, fetcher);
  }
}
