package io.tapline.flink;

import io.tapline.channel.Channel;
import io.tapline.channel.Input;
import io.tapline.channel.Output;
import io.tapline.channel.Reject;
import io.tapline.config.Models;
import io.tapline.flink.runtime.ChannelMetrics;
import io.tapline.flink.runtime.HeapShare;
import io.tapline.flink.runtime.Host;
import io.tapline.flink.runtime.LiveStateOperator;
import io.tapline.flink.runtime.Retirement;
import io.tapline.kernel.VectorSupport;
import io.tapline.order.ChannelLimit;
import io.tapline.order.ChannelRunner;
import io.tapline.order.ChannelTable;
import io.tapline.order.LiveChannels;
import io.tapline.order.ReorderBuffer;
import java.time.Duration;
import java.util.List;
import org.apache.flink.api.common.TaskInfo;
import org.apache.flink.api.common.state.ListState;
import org.apache.flink.api.common.state.ListStateDescriptor;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.runtime.checkpoint.CheckpointOptions;
import org.apache.flink.runtime.state.CheckpointStreamFactory;
import org.apache.flink.runtime.state.KeyedStateBackend;
import org.apache.flink.runtime.state.StateInitializationContext;
import org.apache.flink.runtime.state.StateSnapshotContext;
import org.apache.flink.streaming.api.operators.BoundedOneInput;
import org.apache.flink.streaming.api.operators.OperatorAttributes;
import org.apache.flink.streaming.api.operators.OperatorAttributesBuilder;
import org.apache.flink.streaming.api.operators.OperatorSnapshotFutures;
import org.apache.flink.streaming.api.operators.TimestampedCollector;
import org.apache.flink.streaming.api.operators.sorted.state.BatchExecutionKeyedStateBackend;
import org.apache.flink.streaming.api.watermark.Watermark;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Runs each input through its channel.
 *
 * <p>A watermark releases the unordered inputs that were read by its time; see {@link
 * ReorderBuffer}.
 */
final class ChannelOperator extends LiveStateOperator<Output> implements BoundedOneInput {
  private static final long serialVersionUID = 1;

  private static final Logger LOGGER = LoggerFactory.getLogger(ChannelOperator.class);

  private final Models models;
  private final Duration retireAfter;
  private final int maxChannels;
  private final Host host;
  private final long maxCacheBytes;

  private transient ChannelLimit limit;
  private transient ChannelTable channels;
  private transient ChannelRunner runner;
  private transient HeldInputs heldInputs;
  private transient Retirement retirement;
  private transient ChannelMetrics counts;
  private transient TimestampedCollector<Output> collector;

  /** Not empty if a restore must look for deadlines, which a set control may have given. */
  private transient ListState<Boolean> watchedSilence;

  private transient boolean hasRefused;
  private transient @Nullable String kernel;

  /** The cache takes its share of the heap, but never more than {@code maxCacheBytes}. */
  ChannelOperator(
      Models models, Duration retireAfter, int maxChannels, Host host, long maxCacheBytes) {
    this.host = host;
    this.maxCacheBytes = maxCacheBytes;
    this.models = models;
    this.retireAfter = retireAfter;
    this.maxChannels = maxChannels;
  }

  /** In BATCH mode Flink would otherwise sort the inputs by key, and its sort is not stable. */
  @Override
  public OperatorAttributes getOperatorAttributes() {
    return new OperatorAttributesBuilder().setInternalSorterSupported(true).build();
  }

  @Override
  public void initializeState(StateInitializationContext context) throws Exception {
    super.initializeState(context);
    KeyedStateBackend<String> backend = getKeyedStateBackend();
    HeapShare heap = heapShare();
    // BATCH mode's backend keeps one key at a time, and there are no checkpoints to keep more for.
    boolean batch = backend instanceof BatchExecutionKeyedStateBackend;
    boolean onHeap = batch || !backend.isSafeToReuseKVState();
    limit = limit(heap, onHeap);
    retirement = new Retirement(context.getOperatorStateStore(), retireAfter);
    channels =
        batch
            ? new LiveChannels(models, limit)
            : new ChannelStore(
                backend,
                context,
                models,
                retirement::now,
                getRuntimeContext().getTaskInfo().getMaxNumberOfParallelSubtasks(),
                Math.min(maxCacheBytes, heap.forCache()),
                limit);
    runner =
        new ChannelRunner(
            channels,
            models,
            limit,
            heap.forLanes(),
            host.batch(heap, onHeap),
            host.clock(),
            this::emit,
            new AdviceLog());
    heldInputs = new HeldInputs(backend, context.getKeyedStateStore());
    runner.held().restore(heldInputs.read());
    watchedSilence =
        context
            .getOperatorStateStore()
            .getUnionListState(new ListStateDescriptor<>("watched-silence", Types.BOOLEAN));
    if (channels instanceof ChannelStore store
        && (models.watchesSilence() || watchedSilence.get().iterator().hasNext())) {
      store.forEach(runner.silences()::hear);
    }
    counts =
        new ChannelMetrics(
            getMetricGroup(), context.getOperatorStateStore(), limit, runner.held()::size);
  }

  private ChannelLimit limit(HeapShare heap, boolean onHeap) {
    if (maxChannels == 0) {
      return ChannelLimit.ofBytes(onHeap ? host.bytesForChannels(heap) : Long.MAX_VALUE);
    }
    TaskInfo task = getRuntimeContext().getTaskInfo();
    int subtasks = task.getNumberOfParallelSubtasks();
    boolean oneMore = task.getIndexOfThisSubtask() < maxChannels % subtasks;
    return ChannelLimit.ofCount(maxChannels / subtasks + (oneMore ? 1L : 0));
  }

  @Override
  public void open() throws Exception {
    super.open();
    logKernel();
    collector = new TimestampedCollector<>(output);
    if (channels instanceof ChannelStore store) {
      retirement.start(
          getProcessingTimeService(),
          counts::samples,
          time -> {
            runner.flush();
            store.retireSilentSince(time, this::closeEpisodes);
          });
    }
  }

  private void closeEpisodes(String name, Channel retired) {
    runner.silences().forget(name);
    retired.takeAlarms().forEach(this::emit);
  }

  @Override
  public void processElement(StreamRecord<Input> record) {
    collector.setTimestamp(record);
    runner.accept(record.getValue());
  }

  @Override
  public void processWatermark(Watermark mark) throws Exception {
    runner.held().releaseReadBy(mark.getTimestamp());
    runner.flush();
    // An alarm that no record caused must not be late downstream.
    collector.setAbsoluteTimestamp(mark.getTimestamp());
    runner.silences().advance(mark.getTimestamp());
    super.processWatermark(mark);
  }

  @Override
  public void endInput() {
    runner.held().releaseAll();
    runner.flush();
  }

  /** Gathered inputs are no part of the state, and their results belong before the barrier. */
  @Override
  public void prepareSnapshotPreBarrier(long checkpointId) {
    runner.flush();
  }

  @Override
  public OperatorSnapshotFutures snapshotState(
      long checkpointId, long time, CheckpointOptions options, CheckpointStreamFactory streams)
      throws Exception {
    OperatorSnapshotFutures futures = super.snapshotState(checkpointId, time, options, streams);
    if (channels instanceof ChannelStore store) {
      store.follow(futures.getKeyedStateManagedFuture());
    }
    return futures;
  }

  /** Flink calls this just before it snapshots the keyed state. */
  @Override
  public void snapshotState(StateSnapshotContext context) throws Exception {
    super.snapshotState(context);
    if (channels instanceof ChannelStore store) {
      store.snapshot();
    }
    heldInputs.write(runner.held().snapshot());
    watchedSilence.update(runner.silences().isUsed() ? List.of(true) : List.of());
    retirement.snapshot();
    counts.snapshot();
    logKernel();
  }

  private void logKernel() {
    String running = VectorSupport.describe();
    if (!running.equals(kernel) && getRuntimeContext().getTaskInfo().getIndexOfThisSubtask() == 0) {
      LOGGER.info(running);
    }
    kernel = running;
  }

  private void emit(Output result) {
    if (!hasRefused
        && result instanceof Reject reject
        && reject.reason() == Reject.Reason.TOO_MANY_CHANNELS) {
      hasRefused = true;
      LOGGER.warn(
          "rejecting new channels beyond this subtask's {}: {}",
          limit.channels(),
          reject.message());
    }
    counts.count(result);
    collector.collect(result);
  }
}
