package io.tapline.flink;

import io.tapline.align.Aligner;
import io.tapline.align.Surroundings;
import io.tapline.channel.Input;
import io.tapline.config.Groups;
import io.tapline.config.Joins;
import io.tapline.flink.runtime.HeapShare;
import io.tapline.flink.runtime.KeyedValues;
import io.tapline.flink.runtime.LiveStateOperator;
import io.tapline.flink.runtime.Retirement;
import java.time.Duration;
import org.apache.flink.api.common.state.ValueState;
import org.apache.flink.metrics.MetricGroup;
import org.apache.flink.runtime.state.StateInitializationContext;
import org.apache.flink.runtime.state.StateSnapshotContext;
import org.apache.flink.streaming.api.watermark.Watermark;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;

/** Runs an {@link Aligner}. */
final class AlignOperator extends LiveStateOperator<Input> {
  private static final long serialVersionUID = 1;

  private final Groups groups;
  private final Joins joins;
  private final Duration retireAfter;

  private transient Surroundings around;
  private transient Aligner aligner;
  private transient ValueState<byte[]> meetings;
  private transient HeldInputs heldInputs;
  private transient Retirement retirement;
  private transient long inputs;

  AlignOperator(Groups groups, Joins joins, Duration retireAfter) {
    this.groups = groups;
    this.joins = joins;
    this.retireAfter = retireAfter;
  }

  @Override
  public void initializeState(StateInitializationContext context) throws Exception {
    super.initializeState(context);
    HeapShare heap = heapShare();
    retirement = new Retirement(context.getOperatorStateStore(), retireAfter);
    around =
        new Surroundings(
            groups,
            joins,
            heap.forMeetings(),
            input -> output.collect(new StreamRecord<>(input)),
            new AdviceLog());
    aligner = new Aligner(around, heap.forLanes(), retirement::now);
    meetings = context.getKeyedStateStore().getState(AlignStep.descriptor());
    heldInputs = new HeldInputs(getKeyedStateBackend(), context.getKeyedStateStore());
    aligner.held().restore(heldInputs.read());
  }

  /** Restores the meetings here, where one that the settings have dropped can close its episode. */
  @Override
  public void open() throws Exception {
    super.open();
    KeyedValues.forEach(getKeyedStateBackend(), AlignStep.descriptor(), aligner::restore);
    MetricGroup metrics = getMetricGroup().addGroup("tapline");
    metrics.gauge("held", aligner.held()::size);
    metrics.gauge("group_memory_used", around::usage);
    retirement.start(getProcessingTimeService(), () -> inputs, aligner::retireSilentSince);
  }

  @Override
  public void processElement(StreamRecord<Input> record) {
    inputs++;
    aligner.hold(record.getValue());
  }

  @Override
  public void processWatermark(Watermark mark) throws Exception {
    aligner.releaseReadBy(mark.getTimestamp());
    super.processWatermark(mark);
  }

  @Override
  public void snapshotState(StateSnapshotContext context) throws Exception {
    super.snapshotState(context);
    aligner.save((key, state) -> {
      setCurrentKey(key);
      if (state == null) {
        meetings.clear();
      } else {
        meetings.update(state);
      }
    });
    heldInputs.write(aligner.held().snapshot());
    retirement.snapshot();
  }
}
