package io.tapline.local;

import io.tapline.config.KafkaSettings;
import io.tapline.config.Settings;
import io.tapline.config.SettingsException;
import io.tapline.config.TaplineException;
import io.tapline.job.TaplineJob;
import io.tapline.kafka.source.InputSource;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.stream.StreamSupport;
import org.apache.flink.api.common.JobID;
import org.apache.flink.api.common.JobStatus;
import org.apache.flink.configuration.Configuration;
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

  private static final int BROKER_CHECK_SECONDS = 2;

  private final KafkaSettings kafka;
  private final StateDirectory state;
  private final MiniCluster cluster;
  private final JobID id;
  private final JobMetrics metrics;
  private final InputEnd inputEnd;
  private final CompletableFuture<JobResult> result;
  private long lastFailureTime;

  private LocalJob(
      KafkaSettings kafka,
      StateDirectory state,
      MiniCluster cluster,
      JobID id,
      JobMetrics metrics,
      InputEnd inputEnd) {
    this.kafka = kafka;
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
      Optional<StoredSnapshot> resumePoint = fresh ? Optional.empty() : state.resumePoint();
      Preflight.check(settings);
      if (fresh) {
        state.clear();
      } else if (resumePoint.isPresent()) {
        state.noteCheckpoint();
      }
      LocalFlink.keepState(options, state, resumePoint);
      resumePoint.ifPresent(snapshot -> LOG.info("resuming from {}", snapshot.path()));
      return submit(settings, state.wasCleared(), options, state);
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
      return new LocalJob(settings.kafka(), state, cluster, graph.getJobID(), metrics, inputEnd);
    } catch (Exception e) {
      IOUtils.closeAllQuietly(cluster, metrics);
      throw e instanceof IllegalArgumentException
          ? new SettingsException(String.valueOf(e.getMessage()))
          : new TaplineException("Flink did not start: " + state.explain(e, 0), e);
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
    if (state.wasCleared() && metrics.ofJob("numberOfCompletedCheckpoints") > 0) {
      state.noteCheckpoint();
    }
    if (result.isDone()) {
      throw new TaplineException(
          result
              .join()
              .getSerializedThrowable()
              .map(this::explain)
              .orElse("the job was stopped from outside"));
    }
    graph()
        .map(AccessExecutionGraph::getFailureInfo)
        .filter(failure -> failure.getTimestamp() > lastFailureTime)
        .ifPresent(this::logRestart);
  }

  private void logRestart(ErrorInfo failure) {
    lastFailureTime = failure.getTimestamp();
    String cause = explain(failure.getException());
    if (Causes.find(failure.getException()) instanceof OutOfMemoryError) {
      throw new TaplineException(cause);
    }
    if (!ThrowableClassifier.findThrowableOfThrowableType(
            failure.getException().deserializeError(getClass().getClassLoader()),
            ThrowableType.NonRecoverableError)
        .isPresent()) {
      LOG.warn("restarting from the last checkpoint: {}", cause);
    }
  }

  private String explain(Throwable failure) {
    return state.explain(failure, Math.max(0, metrics.ofJob("lastCheckpointFullSize")));
  }

  /** Whether every task is running, as a checkpoint or savepoint requires. */
  public boolean isRunning() {
    return graph()
        .filter(graph -> graph.getState() == JobStatus.RUNNING)
        .map(graph ->
            StreamSupport.stream(graph.getAllExecutionVertices().spliterator(), false)
                .allMatch(task -> task.getExecutionState() == ExecutionState.RUNNING))
        .orElse(false);
  }

  /**
   * Commits every result and stops with a savepoint, whose folder it returns.
   *
   * @throws TaplineException if there is none. The job is then still running, or restarting
   */
  public Path stop() {
    // Committing first leaves a savepoint with no receipts, which needs nothing of the output
    // topic.
    awaitWithBroker(cluster.triggerCheckpoint(id));
    state.noteCheckpoint();
    String savepoint =
        awaitWithBroker(
            cluster.stopWithSavepoint(
                id, LocalFlink.location(state.savepoints()), false, SavepointFormatType.CANONICAL));
    return Path.of(new org.apache.flink.core.fs.Path(savepoint).getPath());
  }

  /** Gives up on a stop for which the job would have to wait until the broker is back. */
  public void requireBroker() {
    if (!Preflight.brokerAnswers(kafka)) {
      throw noSavepoint("Kafka at " + kafka.servers() + " does not answer");
    }
  }

  private String awaitWithBroker(CompletableFuture<String> snapshot) {
    while (true) {
      try {
        return snapshot.get(BROKER_CHECK_SECONDS, TimeUnit.SECONDS);
      } catch (TimeoutException e) {
        requireBroker();
      } catch (ExecutionException e) {
        throw noSavepoint(explain(e));
      } catch (InterruptedException e) {
        Thread.currentThread().interrupt();
        throw noSavepoint("the stop was interrupted");
      }
    }
  }

  private static TaplineException noSavepoint(String cause) {
    return new TaplineException(
        "no savepoint was written: %s. Nothing is lost, and the next run resumes from the last checkpoint"
            .formatted(cause));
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
