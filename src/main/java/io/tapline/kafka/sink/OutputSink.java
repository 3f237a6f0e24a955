package io.tapline.kafka.sink;

import io.tapline.channel.Output;
import io.tapline.config.JobSettings.Delivery;
import io.tapline.config.Settings;
import io.tapline.kafka.Clients;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.apache.flink.api.common.TaskInfo;
import org.apache.flink.api.common.state.CheckpointListener;
import org.apache.flink.api.common.state.ListState;
import org.apache.flink.api.common.state.ListStateDescriptor;
import org.apache.flink.api.common.typeutils.base.array.BytePrimitiveArraySerializer;
import org.apache.flink.runtime.state.FunctionInitializationContext;
import org.apache.flink.runtime.state.FunctionSnapshotContext;
import org.apache.flink.streaming.api.checkpoint.CheckpointedFunction;
import org.apache.flink.streaming.api.functions.ProcessFunction;
import org.apache.flink.util.Collector;
import org.apache.kafka.clients.admin.Admin;

/**
 * Writes results and rejects to Kafka, in one transaction for each subtask and checkpoint.
 *
 * <p>Flink's own Kafka sink commits a checkpoint's transaction again on restore. If the broker has
 * timed it out by then, that sink logs an error and goes on, and the results are lost. This one
 * keeps a {@link Receipt} of the transaction instead, from which {@link Recovery} learns whether it
 * was committed and, if not, writes its records again. Any failure to commit fails the task, and so
 * ends in the same recovery.
 */
public final class OutputSink extends ProcessFunction<Output, Void>
    implements CheckpointedFunction, CheckpointListener {
  private static final long serialVersionUID = 1;

  private final Settings settings;

  private transient ListState<byte[]> receiptState;
  private transient Writer writer;
  private transient OutputRecords records;

  public OutputSink(Settings settings) {
    this.settings = settings;
  }

  /** Recovers here, so that no checkpoint can start and no new result be written before it ends. */
  @Override
  public void initializeState(FunctionInitializationContext context) throws Exception {
    // Every subtask gets every receipt: after a rescale its channels may have been another's.
    receiptState =
        context
            .getOperatorStateStore()
            .getUnionListState(
                new ListStateDescriptor<>("receipts", BytePrimitiveArraySerializer.INSTANCE));
    List<Receipt> receipts = new ArrayList<>();
    for (byte[] bytes : receiptState.get()) {
      receipts.add(Receipt.fromBytes(bytes));
    }
    TaskInfo task = getRuntimeContext().getTaskInfo();
    Admin admin = Clients.admin(settings.kafka());
    try {
      Destination destination = Destination.prepare(admin, settings);
      new Recovery(
              admin, destination, task.getIndexOfThisSubtask(), task.getNumberOfParallelSubtasks())
          .run(receipts);
      writer =
          settings.job().delivery() == Delivery.EXACTLY_ONCE
              ? new TransactionalWriter(destination, task.getIndexOfThisSubtask())
              : new PromptWriter(destination);
      records = new OutputRecords(destination, writer::send);
    } finally {
      admin.close(Duration.ZERO);
    }
  }

  @Override
  public void processElement(Output output, Context context, Collector<Void> none) {
    records.write(output);
  }

  @Override
  public void snapshotState(FunctionSnapshotContext context) throws Exception {
    receiptState.update(
        writer.prepare(context.getCheckpointId()).stream().map(Receipt::toBytes).toList());
  }

  @Override
  public void notifyCheckpointComplete(long checkpointId) {
    writer.commit(checkpointId);
  }

  @Override
  public void close() {
    // Flink also closes a function whose start failed.
    if (writer != null) {
      writer.close();
    }
  }
}
