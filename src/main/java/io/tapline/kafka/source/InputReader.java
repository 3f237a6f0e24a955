package io.tapline.kafka.source;

import io.tapline.align.Router;
import io.tapline.channel.Input;
import io.tapline.channel.Origin;
import io.tapline.channel.Reject;
import io.tapline.channel.Timed;
import io.tapline.channel.Unordered;
import io.tapline.config.JobSettings.Delivery;
import io.tapline.config.Settings;
import io.tapline.flink.AdviceLog;
import io.tapline.flink.runtime.HeapShare;
import io.tapline.format.KafkaRecord;
import io.tapline.format.input.RecordDecoder;
import io.tapline.kafka.Clients;
import io.tapline.kafka.KafkaFaults;
import io.tapline.kafka.source.SourceEvents.Layout;
import io.tapline.kafka.source.SourceEvents.Pace;
import io.tapline.kafka.source.SourceEvents.Progress;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.apache.flink.api.common.eventtime.Watermark;
import org.apache.flink.api.connector.source.ReaderOutput;
import org.apache.flink.api.connector.source.SourceEvent;
import org.apache.flink.api.connector.source.SourceReader;
import org.apache.flink.api.connector.source.SourceReaderContext;
import org.apache.flink.core.io.InputStatus;
import org.apache.flink.metrics.Counter;
import org.apache.flink.util.IOUtils;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.header.Header;
import org.apache.kafka.common.record.TimestampType;
import org.jspecify.annotations.Nullable;

/**
 * Decodes one subtask's partitions and marks the inputs that may be out of order. It runs in the
 * task's own thread, and while all is well never blocks it for more than milliseconds.
 */
final class InputReader implements SourceReader<Input, InputSplit> {
  private static final long REPORT_MILLIS = 10;
  private static final long BEHIND_MILLIS = 5000;
  private static final long BUSY_PAUSE_MILLIS = 2;

  /** Spares an idle job's CPU where results wait for a checkpoint anyway. */
  private static final long IDLE_PAUSE_MILLIS = 25;

  /** Bounds the work between two chances for a checkpoint. */
  private static final int RECORDS_PER_TURN = 256;

  private static final int BYTES_PER_TURN = 32 << 10;

  private final Settings settings;
  private final SourceReaderContext context;
  private final long patienceMillis;
  private final RecordDecoder decoder;
  private final @Nullable Router router;
  private final Admin admin;
  private final Pacing pacing;
  private final Continuity continuity;
  private final Fetcher fetcher;
  private final EndProbe ends;
  private final Counter recordsIn;

  /** Of partitions that are not input now, or do not exist. No one would assign them again. */
  private final List<InputSplit> dormant = new ArrayList<>();

  /** For the metrics' thread. */
  private final Map<TopicPartition, Partition> gauged = new ConcurrentHashMap<>();

  private final NavigableMap<Long, Map<TopicPartition, OffsetAndMetadata>> offsetsByCheckpoint =
      new TreeMap<>();
  private boolean started;
  private @Nullable Layout layout;
  private boolean needsArranging;
  private boolean hasUnconfirmedInput;
  private @Nullable ReaderOutput<Input> output;
  private @Nullable Progress reported;
  private long reportedAt;
  private long watermark = Long.MIN_VALUE;
  private volatile long lag;

  InputReader(Settings settings, SourceReaderContext context) {
    this.settings = settings;
    this.context = context;
    patienceMillis = InputSource.patience(settings).toMillis();
    decoder = new RecordDecoder(settings, AdviceLog::ofInput);
    router = settings.aligns() ? new Router(settings.groups(), settings.models().joins()) : null;
    admin = Clients.adminOfJob(settings.kafka());
    pacing = new Pacing(settings);
    continuity = new Continuity(settings, admin, this::emit);
    HeapShare heap = HeapShare.of(context.getConfiguration(), context.currentParallelism());
    fetcher = new Fetcher(settings, pacing, continuity, heap.forFetching());
    ends = new EndProbe(admin);
    recordsIn = context.metricGroup().getIOMetricGroup().getNumRecordsInCounter();
  }

  @Override
  public void start() {
    started = true;
    context.metricGroup().setPendingRecordsGauge(() -> lag);
  }

  @Override
  public InputStatus pollNext(ReaderOutput<Input> readerOutput) {
    output = readerOutput;
    if (layout == null) {
      return InputStatus.NOTHING_AVAILABLE;
    }
    try {
      return read(layout, readerOutput)
          ? InputStatus.MORE_AVAILABLE
          : InputStatus.NOTHING_AVAILABLE;
    } catch (KafkaException e) {
      throw KafkaFaults.classify(e, settings.kafka());
    }
  }

  private boolean read(Layout current, ReaderOutput<Input> out) {
    if (needsArranging) {
      arrange(current);
    }
    long now = System.currentTimeMillis();
    if (Math.abs(now - reportedAt) >= REPORT_MILLIS) {
      report(current, out, now);
    }
    for (Partition partition : fetcher.partitions()) {
      if (pacing.mayEmit(partition) && emitSome(partition, out, now)) {
        return true;
      }
    }
    boolean changed = fetcher.poll(this::emit);
    hasUnconfirmedInput |= changed;
    return changed;
  }

  /** The consumer has no callback for arriving data, so an idle reader looks again shortly. */
  @Override
  public CompletableFuture<Void> isAvailable() {
    boolean hurried = lag > 0 || settings.job().delivery() == Delivery.AT_LEAST_ONCE;
    return new CompletableFuture<Void>()
        .completeOnTimeout(
            null, hurried ? BUSY_PAUSE_MILLIS : IDLE_PAUSE_MILLIS, TimeUnit.MILLISECONDS);
  }

  private void emit(Reject reject) {
    Objects.requireNonNull(output).collect(reject);
  }

  /** False if the first record has to wait for a schema registry. */
  private boolean emitSome(Partition partition, ReaderOutput<Input> out, long now) {
    Consumer<Input> inOrder =
        input -> {
          // Members of one group may lie in any partitions, so those are kept level too.
          if (router != null && input instanceof Timed timed && router.aligns(timed.channel())) {
            partition.lead.hold(timed);
          } else {
            partition.lead.pass();
          }
          out.collect(input);
        };
    Consumer<Input> scattered =
        input -> {
          if (input instanceof Timed timed) {
            partition.lead.hold(timed);
            out.collect(new Unordered(timed, now));
          } else {
            inOrder.accept(input);
          }
        };
    boolean merged = pacing.isMerged(partition);
    int records = 0;
    int bytes = 0;
    do {
      KafkaRecord next = decodable(partition.peek());
      if (!decoder.isReady(next)) {
        break;
      }
      boolean isScattered = pacing.isScattered(partition);
      ConsumerRecord<byte[], byte[]> record = partition.next();
      decoder.decode(
          next, isScattered ? scattered : merged ? merging(record, now, inOrder) : inOrder);
      bytes += record.serializedValueSize();
      records++;
    } while (records < RECORDS_PER_TURN
        && bytes < BYTES_PER_TURN
        && partition.hasFetched()
        && pacing.isDue(partition));
    recordsIn.inc(records);
    return records > 0;
  }

  private static KafkaRecord decodable(ConsumerRecord<byte[], byte[]> record) {
    return new KafkaRecord(
        record.key(),
        record.value(),
        record.timestamp() < 0 ? Timed.NO_TIME : record.timestamp(),
        new Origin(record.topic(), record.partition(), record.offset()),
        name -> {
          Header header = record.headers().lastHeader(name);
          return header == null ? null : header.value();
        });
  }

  private static Consumer<Input> merging(
      ConsumerRecord<byte[], byte[]> record, long now, Consumer<Input> out) {
    // A broker's own stamp shows the order in which batches arrived, not that of their sending.
    long sentAt = record.timestampType() == TimestampType.CREATE_TIME ? record.timestamp() : 0;
    return input ->
        out.accept(input instanceof Timed timed ? new Unordered(timed, now, sentAt) : input);
  }

  /** Tells the enumerator this reader's pace, and the channels what they need not wait for. */
  private void report(Layout current, ReaderOutput<Input> out, long now) {
    reportedAt = now;
    ends.update(fetcher.partitions(), now);
    long completeAt = now;
    long totalLag = 0;
    for (Partition partition : fetcher.partitions()) {
      completeAt = Math.min(completeAt, partition.completeAt());
      totalLag += partition.lag();
    }
    lag = totalLag;
    long mergedUntil = completeAt >= current.mergeUntil() ? current.mergeUntil() : 0;
    Progress progress =
        new Progress(
            pacing.paceOf(fetcher.partitions()),
            mergedUntil,
            lag > 0 && completeAt < now - BEHIND_MILLIS);
    if (!progress.equals(reported)) {
      context.sendSourceEventToCoordinator(progress);
      reported = progress;
    }
    // Until the pace is known, this reader may yet be given partitions.
    if (pacing.isKnown()
        && completeAt != Long.MIN_VALUE
        && completeAt - patienceMillis > watermark) {
      watermark = completeAt - patienceMillis;
      out.emitWatermark(new Watermark(watermark));
    }
  }

  @Override
  public void handleSourceEvents(SourceEvent event) {
    if (event instanceof Layout next) {
      continuity.follow(next.topics());
      pacing.setMerging(next.mergeUntil() != 0);
      layout = next;
      needsArranging = true;
    } else {
      pacing.follow((Pace) event, fetcher.partitions());
    }
  }

  @Override
  public void addSplits(List<InputSplit> splits) {
    dormant.addAll(splits);
    needsArranging = true;
    // Those of the restored state come before the start.
    if (started) {
      splits.forEach(split -> pacing.open(split.partition()));
    }
  }

  /** Reads just those of its partitions that are input and exist. */
  private void arrange(Layout current) {
    needsArranging = false;
    for (Partition partition : List.copyOf(fetcher.partitions())) {
      if (!current.topics().containsKey(partition.id.topic())) {
        fetcher.remove(partition);
        continuity.noteDeleted(partition);
        dormant.add(partition.toSplit());
      }
    }
    List<InputSplit> splits =
        dormant.stream().filter(split -> current.topics().containsKey(topicOf(split))).toList();
    continuity.requireNewestOfFormat2(splits);
    dormant.removeAll(new HashSet<>(splits));
    for (InputSplit saved : splits) {
      TopicShape topic = Objects.requireNonNull(current.topics().get(topicOf(saved)));
      InputSplit split = continuity.resume(saved, topic);
      if (split.partition().partition() < topic.partitions()) {
        activate(new Partition(split, topic));
      } else {
        dormant.add(split);
      }
    }
    pacing.follow(fetcher.partitions());
  }

  private static String topicOf(InputSplit split) {
    return split.partition().topic();
  }

  private void activate(Partition partition) {
    fetcher.add(partition);
    TopicPartition id = partition.id;
    if (gauged.put(id, partition) == null) {
      // The name by which the Kubernetes operator's autoscaler counts a source's partitions.
      context
          .metricGroup()
          .addGroup("KafkaSourceReader")
          .addGroup("topic", id.topic())
          .addGroup("partition", Integer.toString(id.partition()))
          .gauge("currentOffset", () -> gauged.getOrDefault(id, partition).offset() - 1);
    }
  }

  @Override
  public List<InputSplit> snapshotState(long checkpointId) {
    if (hasUnconfirmedInput) {
      continuity.confirm(fetcher.partitions());
      hasUnconfirmedInput = false;
    }
    List<InputSplit> splits = new ArrayList<>(dormant);
    Map<TopicPartition, OffsetAndMetadata> offsets = new HashMap<>();
    for (Partition partition : fetcher.partitions()) {
      splits.add(partition.toSplit());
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
    IOUtils.closeAll(() -> admin.close(Duration.ZERO), fetcher, decoder);
  }
}
