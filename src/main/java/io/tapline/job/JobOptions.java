package io.tapline.job;

import io.tapline.config.JobSettings;
import io.tapline.config.JobSettings.Delivery;
import io.tapline.config.Settings;
import io.tapline.config.SettingsException;
import java.time.Duration;
import java.util.Optional;
import org.apache.flink.api.common.RuntimeExecutionMode;
import org.apache.flink.configuration.CheckpointingOptions;
import org.apache.flink.configuration.ConfigOption;
import org.apache.flink.configuration.ConfigOptions;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.CoreOptions;
import org.apache.flink.configuration.ExecutionOptions;
import org.apache.flink.configuration.ExternalizedCheckpointRetention;
import org.apache.flink.configuration.PipelineOptions;
import org.apache.flink.configuration.ReadableConfig;
import org.apache.flink.configuration.RestartStrategyOptions;
import org.apache.flink.core.execution.CheckpointingMode;

/** The Flink options that the job needs, and those it prefers where the cluster names none. */
final class JobOptions {
  private static final Duration CHECKPOINT_INTERVAL = Duration.ofSeconds(10);
  private static final Duration PROMPT_INTERVAL = Duration.ofSeconds(1);
  private static final Duration MAX_RESTART_PAUSE = Duration.ofSeconds(10);
  private static final Duration PROMPT_BUFFER_TIMEOUT = Duration.ofMillis(5);

  private final Configuration options = new Configuration();
  private final ReadableConfig given;

  private JobOptions(ReadableConfig given) {
    this.given = given;
  }

  static Configuration of(Settings settings, ReadableConfig given) {
    JobOptions job = new JobOptions(given);
    job.require(settings);
    job.prefer(PipelineOptions.NAME, settings.job().name());
    job.prefer(PipelineOptions.MAX_PARALLELISM, JobSettings.MAX_PARALLELISM);
    job.prefer(PipelineOptions.OBJECT_REUSE, true);
    job.prefer(
        CheckpointingOptions.EXTERNALIZED_CHECKPOINT_RETENTION,
        ExternalizedCheckpointRetention.RETAIN_ON_CANCELLATION);
    job.prefer(RestartStrategyOptions.RESTART_STRATEGY, "exponential-delay");
    job.prefer(
        RestartStrategyOptions.RESTART_STRATEGY_EXPONENTIAL_DELAY_MAX_BACKOFF, MAX_RESTART_PAUSE);
    job.suitRocksDb();
    if (settings.job().delivery() == Delivery.AT_LEAST_ONCE) {
      job.prefer(ExecutionOptions.BUFFER_TIMEOUT, PROMPT_BUFFER_TIMEOUT);
    }
    return job.options;
  }

  private void require(Settings settings) {
    Optional.ofNullable(settings.job().parallelism())
        .ifPresent(n -> options.set(CoreOptions.DEFAULT_PARALLELISM, n));
    paceCheckpoints(settings);
    // At-least-once barriers would make a model learn some samples twice.
    options.set(
        CheckpointingOptions.CHECKPOINTING_CONSISTENCY_MODE, CheckpointingMode.EXACTLY_ONCE);
    options.set(ExecutionOptions.RUNTIME_MODE, RuntimeExecutionMode.STREAMING);
    options.set(PipelineOptions.AUTO_GENERATE_UIDS, false);
    options.set(PipelineOptions.GENERIC_TYPES, false);
  }

  /** These matter once channels outnumber the operator's cache, and each sample reads one. */
  private void suitRocksDb() {
    // A channel is nearly all doubles, which do not compress.
    preferOfRocksDb("compression.per.level", "NO_COMPRESSION");
    preferOfRocksDb("use-bloom-filter", "true");
    // A whole index can be too large to stay in the block cache, and is then read for each key.
    preferOfRocksDb("memory.partitioned-index-filters", "true");
    // With the stock 4 KB each channel is a block, and merging files costs by the block.
    preferOfRocksDb("block.blocksize", "32kb");
    // Keeps nearly all of the bytes in the last level, which saves a third of the disk.
    preferOfRocksDb("compaction.level.use-dynamic-size", "true");
  }

  /** By name, since the backend need not be on the class path. */
  private void preferOfRocksDb(String name, String value) {
    prefer(ConfigOptions.key("state.backend.rocksdb." + name).stringType().noDefaultValue(), value);
  }

  /** Unless an interval is chosen, the source says when checkpoints cost too much to be prompt. */
  private void paceCheckpoints(Settings settings) {
    Optional<Duration> chosen =
        Optional.ofNullable(settings.job().checkpointInterval())
            .or(() -> given.getOptional(CheckpointingOptions.CHECKPOINTING_INTERVAL))
            .filter(length -> !length.isZero());
    Duration interval = chosen.orElse(CHECKPOINT_INTERVAL);
    boolean prompt = chosen.isEmpty() && settings.job().delivery() == Delivery.EXACTLY_ONCE;
    options.set(CheckpointingOptions.CHECKPOINTING_INTERVAL, prompt ? PROMPT_INTERVAL : interval);
    if (prompt) {
      prefer(CheckpointingOptions.CHECKPOINTING_INTERVAL_DURING_BACKLOG, interval);
    }
    Duration timeout = settings.kafka().transactionTimeout();
    if (settings.job().delivery() == Delivery.EXACTLY_ONCE && interval.compareTo(timeout) >= 0) {
      throw new SettingsException(
          "job.checkpoint-interval (%d ms) must be shorter than kafka.properties.transaction.timeout.ms (%d), or no transaction would live to be committed"
              .formatted(interval.toMillis(), timeout.toMillis()));
    }
  }

  private <T> void prefer(ConfigOption<T> option, T value) {
    if (given.getOptional(option).isEmpty()) {
      options.set(option, value);
    }
  }
}
