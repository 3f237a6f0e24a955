package io.tapline.kafka.sink;

import io.tapline.channel.Output;
import io.tapline.config.Settings;
import io.tapline.config.TaplineException;
import io.tapline.flink.runtime.Incurable;
import io.tapline.kafka.Clients;
import io.tapline.kafka.KafkaFaults;
import io.tapline.kafka.commit.Ledger;
import io.tapline.kafka.commit.Recovery;
import io.tapline.kafka.commit.Subtask;
import io.tapline.kafka.commit.Writer;
import java.io.IOException;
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
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.errors.AuthenticationException;
import org.slf4j.LoggerFactory;

/**
 * Writes results and rejects to Kafka, in one transaction for each subtask and checkpoint.
 *
 * <p>Flink's own Kafka sink commits a checkpoint's transaction again on restore. If the broker has
 * timed it out by then, that sink logs an error and goes on, and the results are lost. This one
 * keeps a {@link Ledger} instead, from which {@link Recovery} learns whether the transaction was
 * committed and, if not, writes its records again. Any failure to commit fails the task, and so
 * ends in the same recovery. It must have the parallelism of the channels before it.
 */
public final class OutputSink extends ProcessFunction<Output, Void>
    implements CheckpointedFunction, CheckpointListener {
  private static final long serialVersionUID = 1;

  private final Settings settings;
  private final boolean fresh;

  private transient ListState<byte[]> ledgers;
  private transient Writer writer;
  private transient OutputRecords records;

  /**
   * Writes to the topics that the settings name.
   *
   * @param fresh whether to start without state although a job of this name has written results
   */
  public OutputSink(Settings settings, boolean fresh) {
    this.settings = settings;
    this.fresh = fresh;
  }

  /** Recovers here, so that no checkpoint can start and no new result be written before it ends. */
  @Override
  public void initializeState(FunctionInitializationContext context) throws Exception {
    // Every subtask gets every ledger: after a rescale its channels may have been another's.
    ledgers =
        context
            .getOperatorStateStore()
            .getUnionListState(
                new ListStateDescriptor<>("receipts", BytePrimitiveArraySerializer.INSTANCE));
    List<Ledger> saved = Ledger.fromBytes(ledgers.get());
    TaskInfo task = getRuntimeContext().getTaskInfo();
    Admin admin = Clients.adminOfJob(settings.kafka());
    try {
      Destination destination = Destination.prepare(admin, settings);
      try (KafkaBroker broker = new KafkaBroker(admin, destination)) {
        Recovery recovery = new Recovery(broker, settings, subtask(task));
        writer = context.isRestored() ? recovery.resume(saved) : recovery.begin(fresh);
      }
      records = new OutputRecords(destination, writer::send);
      if (task.getIndexOfThisSubtask() == 0) {
        destination.fragileTopics(admin).forEach(OutputSink::warnOfOneReplica);
      }
    } catch (TaplineException e) {
      throw Incurable.because(String.valueOf(e.getMessage()));
    } catch (AuthenticationException e) {
      // A login that has worked before may fail only while its identity service is away.
      throw task.getAttemptNumber() > 0
          ? e
          : Incurable.because("authentication failed; check kafka.properties: " + e.getMessage());
    } catch (KafkaException e) {
      throw KafkaFaults.classify(e, settings.kafka());
    } finally {
      admin.close(Duration.ZERO);
    }
  }

  private static Subtask subtask(TaskInfo task) {
    return new Subtask(
        task.getIndexOfThisSubtask(),
        task.getNumberOfParallelSubtasks(),
        task.getMaxNumberOfParallelSubtasks());
  }

  private static void warnOfOneReplica(String topic) {
    LoggerFactory.getLogger(OutputSink.class)
        .warn("the topic {} has one replica, so the loss of one broker can stop the job", topic);
  }

  @Override
  public void processElement(Output output, Context context, Collector<Void> none) {
    try {
      records.write(output);
    } catch (KafkaException e) {
      throw KafkaFaults.classify(e, settings.kafka());
    }
  }

  @Override
  public void snapshotState(FunctionSnapshotContext context) throws Exception {
    try {
      ledgers.update(toBytes(writer.prepare(context.getCheckpointId())));
    } catch (KafkaException e) {
      throw KafkaFaults.classify(e, settings.kafka());
    }
  }

  private static List<byte[]> toBytes(List<Ledger> prepared) throws IOException {
    List<byte[]> entries = new ArrayList<>();
    for (Ledger ledger : prepared) {
      entries.add(ledger.toBytes());
    }
    return entries;
  }

  @Override
  public void notifyCheckpointComplete(long checkpointId) {
    try {
      writer.commit(checkpointId);
    } catch (KafkaException e) {
      throw KafkaFaults.classify(e, settings.kafka());
    }
  }

  @Override
  public void close() {
    // Flink also closes a function whose start failed.
    if (writer != null) {
      writer.close();
    }
  }
}
