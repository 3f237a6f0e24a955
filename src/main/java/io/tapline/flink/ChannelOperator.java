package io.tapline.flink;

import io.tapline.channel.Channel;
import io.tapline.channel.Input;
import io.tapline.channel.Output;
import io.tapline.channel.Reject;
import io.tapline.channel.Reorder;
import io.tapline.channel.Timed;
import io.tapline.config.Models;
import io.tapline.kernel.VectorSupport;
import java.time.Duration;
import org.apache.flink.configuration.TaskManagerOptions;
import org.apache.flink.runtime.state.StateInitializationContext;
import org.apache.flink.runtime.state.StateSnapshotContext;
import org.apache.flink.streaming.api.operators.AbstractStreamOperator;
import org.apache.flink.streaming.api.operators.BoundedOneInput;
import org.apache.flink.streaming.api.operators.OneInputStreamOperator;
import org.apache.flink.streaming.api.operators.TimestampedCollector;
import org.apache.flink.streaming.api.watermark.Watermark;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;
import org.slf4j.LoggerFactory;

/**
 * Runs each input through its channel. It is an operator, not a process function, because it writes
 * channels to keyed state once for each checkpoint instead of once for each sample, and only an
 * operator may choose the current key.
 *
 * <p>A watermark releases the unordered inputs that were read by its time; see {@link Reorder}.
 */
final class ChannelOperator extends AbstractStreamOperator<Output>
    implements OneInputStreamOperator<Input, Output>, BoundedOneInput {
  private static final long serialVersionUID = 1;

  /** All slots' caches take this part of the heap: 40,000 default channels in 2 GB. */
  private static final int HEAP_PER_CACHE = 8;

  private final Models models;
  private final Duration retireAfter;

  private transient ChannelStore channels;
  private transient Reorder reorder;
  private transient HeldInputs heldInputs;
  private transient Retirement retirement;
  private transient ChannelMetrics counts;
  private transient TimestampedCollector<Output> collector;
  private transient AdviceLog adviceLog;

  ChannelOperator(Models models, Duration retireAfter) {
    this.models = models;
    this.retireAfter = retireAfter;
  }

  @Override
  public void initializeState(StateInitializationContext context) throws Exception {
    super.initializeState(context);
    retirement = new Retirement(context.getOperatorStateStore(), retireAfter);
    channels =
        new ChannelStore(getKeyedStateBackend(), context, models, retirement::now, cacheLimit());
    reorder = new Reorder(this::process);
    heldInputs = new HeldInputs(getKeyedStateBackend(), context.getKeyedStateStore());
    reorder.restore(heldInputs.read());
  }

  @Override
  public void open() throws Exception {
    super.open();
    if (getRuntimeContext().getTaskInfo().getIndexOfThisSubtask() == 0) {
      LoggerFactory.getLogger(ChannelOperator.class).info(VectorSupport.describe());
    }
    collector = new TimestampedCollector<>(output);
    counts = new ChannelMetrics(getMetricGroup(), channels::count, reorder::size);
    adviceLog = new AdviceLog();
    retirement.start(getProcessingTimeService(), counts::samples, channels::retireSilentSince);
  }

  /** The store sets the key when it reads or writes state, which most samples do not need. */
  @Override
  public void setKeyContextElement(StreamRecord<Input> record) {}

  @Override
  public void processElement(StreamRecord<Input> record) {
    collector.setTimestamp(record);
    if (record.getValue() instanceof Reject reject) {
      emit(reject);
    } else {
      reorder.accept(record.getValue());
    }
  }

  @Override
  public void processWatermark(Watermark mark) throws Exception {
    reorder.releaseReadBy(mark.getTimestamp());
    super.processWatermark(mark);
  }

  @Override
  public void endInput() {
    reorder.releaseAll();
  }

  /** Flink calls this just before it snapshots the keyed state. */
  @Override
  public void snapshotState(StateSnapshotContext context) throws Exception {
    super.snapshotState(context);
    channels.snapshot();
    heldInputs.write(reorder.snapshot());
    retirement.snapshot();
  }

  private long cacheLimit() {
    var taskManager = getContainingTask().getEnvironment().getTaskManagerInfo().getConfiguration();
    return Runtime.getRuntime().maxMemory()
        / HEAP_PER_CACHE
        / taskManager.get(TaskManagerOptions.NUM_TASK_SLOTS);
  }

  private void process(Timed input) {
    Channel channel = channels.forUpdate(input.channel());
    Output result = channel.accept(input);
    if (result != null) {
      emit(result);
    }
    channel.takeAdvice().ifPresent(advice -> adviceLog.accept(input.channel(), advice));
  }

  private void emit(Output result) {
    counts.count(result);
    collector.collect(result);
  }
}
