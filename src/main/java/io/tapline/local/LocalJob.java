package io.tapline.local;

import io.tapline.config.Settings;
import io.tapline.config.SettingsException;
import io.tapline.config.TaplineException;
import io.tapline.job.TaplineJob;
import io.tapline.kafka.source.InputSource;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.stream.StreamSupport;
import org.apache.flink.api.common.JobID;
import org.apache.flink.api.common.JobStatus;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.StateRecoveryOptions;
import org.apache.flink.core.execution.SavepointFormatType;
import org.apache.flink.runtime.execution.ExecutionState;
import org.apache.flink.runtime.executiongraph.AccessExecutionGraph;
import org.apache.flink.runtime.executiongraph.ErrorInfo;
import org.apache.flink.runtime.jobgraph.JobGraph;
import org.apache.flink.runtime.jobmaster.JobResult;
import org.apache.flink.runtime.minicluster.MiniCluster;
import org.apache.flink.runtime.minicluster.MiniClusterConfiguration;
import org.apache.flink.runtime.throwable.ThrowableClassifier;
import org.apache.flink.runtime.throwable.ThrowableType;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.util.IOUtils;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The job on a Flink cluster inside this process, resumed from its state directory. */
public final class LocalJob implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(LocalJob.class);

  private final StateDirectory state;
  private final MiniCluster cluster;
  private final JobID id;
  private final JobMetrics metrics;
  private final InputEnd inputEnd;
  private final CompletableFuture<JobResult> result;
  private long lastFailureTime;

  private LocalJob(
      StateDirectory state, MiniCluster cluster, JobID id, JobMetrics metrics, InputEnd inputEnd) {
    this.state = state;
    this.cluster = cluster;
    this.id = id;
    this.metrics = metrics;
    this.inputEnd = inputEnd;
    result = cluster.requestJobResult(id);
  }

  /**
   * Checks Kafka and starts the job.
   *
   * @param fresh whether to delete the state and read the input from its start
   */
  public static LocalJob start(Settings settings, boolean fresh) throws IOException {
    LocalFlink.requireUnreserved(settings.flink());
    Configuration options = LocalFlink.options(settings.flink());
    StateDirectory state = StateDirectory.open(settings.job());
    try {
      Optional<Snapshot> resumePoint = fresh ? Optional.empty() : state.resumePoint();
      boolean startsEmpty =
          resumePoint.isEmpty() && !options.contains(StateRecoveryOptions.SAVEPOINT_PATH);
      Preflight.check(settings, startsEmpty && !fresh);
      if (fresh) {
        Preflight.forgetProgress(settings);
        state.clear();
      }
      LocalFlink.keepState(options, state, resumePoint);
      resumePoint.ifPresent(snapshot -> LOG.info("resuming from {}", snapshot.path()));
      return submit(settings, fresh, options, state);
    } catch (IOException | RuntimeException e) {
      state.close();
      throw e;
    }
  }

  private static LocalJob submit(
      Settings settings, boolean fresh, Configuration options, StateDirectory state) {
    JobMetrics metrics = JobMetrics.attachTo(options);
    MiniCluster cluster = null;
    try {
      StreamExecutionEnvironment env = new StreamExecutionEnvironment(options);
      TaplineJob.define(env, settings, fresh);
      JobGraph graph = env.getStreamGraph().getJobGraph();
      cluster =
          new MiniCluster(
              new MiniClusterConfiguration.Builder()
                  .setConfiguration(options)
                  .setNumSlotsPerTaskManager(graph.getMaximumParallelism())
                  .build());
      InputEnd inputEnd =
          new InputEnd(metrics, InputSource.patience(settings), graph.getMaximumParallelism());
      cluster.start();
      cluster.submitJob(graph).get();
      return new LocalJob(state, cluster, graph.getJobID(), metrics, inputEnd);
    } catch (Exception e) {
      IOUtils.closeAllQuietly(cluster, metrics);
      throw e instanceof IllegalArgumentException
          ? new SettingsException(String.valueOf(e.getMessage()))
          : new TaplineException("Flink did not start: " + Causes.root(e), e);
    }
  }

  public JobMetrics metrics() {
    return metrics;
  }

  /** Whether all the input that there was at the start has been through its channels. */
  public boolean hasReachedEnd() {
    return inputEnd.isReached();
  }

  /**
   * Logs why the job has restarted, if it has since the last call.
   *
   * @throws TaplineException if it has failed for good
   */
  public void check() {
    if (result.isDone()) {
      throw new TaplineException(
          result
              .join()
              .getSerializedThrowable()
              .map(Causes::root)
              .orElse("the job was stopped from outside"));
    }
    graph()
        .map(AccessExecutionGraph::getFailureInfo)
        .filter(failure -> failure.getTimestamp() > lastFailureTime)
        .ifPresent(this::logRestart);
  }

  private void logRestart(ErrorInfo failure) {
    lastFailureTime = failure.getTimestamp();
    if (!ThrowableClassifier.findThrowableOfThrowableType(
            failure.getException().deserializeError(getClass().getClassLoader()),
            ThrowableType.NonRecoverableError)
        .isPresent()) {
      LOG.warn("restarting from the last checkpoint: {}", Causes.root(failure.getException()));
    }
  }

  /** Whether every task is running, as a checkpoint or savepoint requires. */
  public boolean isRunning() {
    return graph()
        .filter(graph -> graph.getState() == JobStatus.RUNNING)
        .map(
            graph ->
                StreamSupport.stream(graph.getAllExecutionVertices().spliterator(), false)
                    .allMatch(task -> task.getExecutionState() == ExecutionState.RUNNING))
        .orElse(false);
  }

  /** Commits every result and stops with a savepoint, whose folder it returns. */
  public Path stop() {
    try {
      // Committing first leaves a savepoint that does not depend on this Kafka cluster's commit
      // topic.
      cluster.triggerCheckpoint(id).join();
      String savepoint =
          cluster
              .stopWithSavepoint(
                  id, LocalFlink.location(state.savepoints()), false, SavepointFormatType.CANONICAL)
              .join();
      return Path.of(new org.apache.flink.core.fs.Path(savepoint).getPath());
    } catch (CompletionException e) {
      throw new TaplineException(
          "no savepoint was written, so the next run resumes from the last checkpoint: "
              + Causes.root(e),
          e);
    }
  }

  private Optional<AccessExecutionGraph> graph() {
    return cluster
        .getExecutionGraph(id)
        .<Optional<AccessExecutionGraph>>handle((graph, error) -> Optional.ofNullable(graph))
        .join();
  }

  /** Ends the job if it still runs, keeping its last checkpoint. */
  @Override
  public void close() {
    IOUtils.closeAllQuietly(cluster, metrics, state);
  }
}
