package io.tapline.job;

import io.tapline.channel.Input;
import io.tapline.config.InputSettings;
import io.tapline.flink.AdviceLog;
import io.tapline.flink.HeldInputs;
import io.tapline.flink.runtime.HeapShare;
import io.tapline.flink.runtime.KeyedValues;
import io.tapline.flink.runtime.LiveStateOperator;
import io.tapline.format.sparkplug.EdgeNodes;
import io.tapline.order.Packet;
import io.tapline.order.ReorderBuffer;
import java.util.Map;
import org.apache.flink.api.common.state.ValueState;
import org.apache.flink.api.common.state.ValueStateDescriptor;
import org.apache.flink.api.common.typeutils.base.array.BytePrimitiveArraySerializer;
import org.apache.flink.runtime.state.KeyedStateBackend;
import org.apache.flink.runtime.state.StateInitializationContext;
import org.apache.flink.runtime.state.StateSnapshotContext;
import org.apache.flink.streaming.api.watermark.Watermark;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;

/** Runs {@link EdgeNodes} on messages in time order, and writes new births at each checkpoint. */
final class SparkplugOperator extends LiveStateOperator<Input> {
  private static final long serialVersionUID = 1;

  private final InputSettings settings;

  private transient EdgeNodes nodes;
  private transient ReorderBuffer reorder;
  private transient ValueState<byte[]> births;
  private transient HeldInputs heldInputs;

  SparkplugOperator(InputSettings settings) {
    this.settings = settings;
  }

  @Override
  public void initializeState(StateInitializationContext context) throws Exception {
    super.initializeState(context);
    HeapShare heap = heapShare();
    nodes =
        new EdgeNodes(
            settings,
            heap.forMeetings(),
            input -> output.collect(new StreamRecord<>(input)),
            AdviceLog::ofInput);
    reorder = ReorderBuffer.withTies(packet -> nodes.take((Packet) packet), heap.forLanes());
    ValueStateDescriptor<byte[]> descriptor =
        new ValueStateDescriptor<>("births", BytePrimitiveArraySerializer.INSTANCE);
    births = context.getKeyedStateStore().getState(descriptor);
    KeyedStateBackend<String> backend = getKeyedStateBackend();
    KeyedValues.forEach(backend, descriptor, nodes::restore);
    heldInputs = new HeldInputs(backend, context.getKeyedStateStore());
    reorder.restore(heldInputs.read());
    getMetricGroup().addGroup("tapline").gauge("held", reorder::size);
  }

  @Override
  public void processElement(StreamRecord<Input> record) {
    reorder.accept(record.getValue());
    nodes.flush();
  }

  @Override
  public void processWatermark(Watermark mark) throws Exception {
    reorder.releaseReadBy(mark.getTimestamp());
    nodes.flush();
    super.processWatermark(mark);
  }

  @Override
  public void snapshotState(StateSnapshotContext context) throws Exception {
    super.snapshotState(context);
    for (Map.Entry<String, byte[]> node : nodes.takeChanged().entrySet()) {
      setCurrentKey(node.getKey());
      births.update(node.getValue());
    }
    heldInputs.write(reorder.snapshot());
  }
}
