package io.tapline.config;

import java.io.Serializable;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * The {@code job} section. Null stands for a value that is left to Flink's configuration.
 *
 * @param name gives the consumer group, the transactional ids and the commit topic their names
 * @param stateDir where embedded runs keep checkpoints and savepoints
 * @param parallelism how many workers share the channels
 * @param checkpointInterval also the longest wait for an exactly-once result
 * @param delivery whether results wait for a checkpoint
 * @param retireAfter how much running time a channel may be silent for; zero for ever
 * @param maxChannels new channels beyond this many are rejected; zero for what memory holds
 * @param acceptLoss whether to go on when input or results of an earlier run are gone
 * @param acceptRepeats whether to start from state that later results have passed
 */
public record JobSettings(
    String name,
    String stateDir,
    @Nullable Integer parallelism,
    @Nullable Duration checkpointInterval,
    Delivery delivery,
    Duration retireAfter,
    int maxChannels,
    boolean acceptLoss,
    boolean acceptRepeats)
    implements Serializable {

  /**
   * Flink's count of key groups, which no savepoint can change. Its many divisors spread load
   * evenly.
   */
  public static final int MAX_PARALLELISM = 720;

  private static final Duration MIN_CHECKPOINT_INTERVAL = Duration.ofMillis(10);
  private static final Duration MAX_CHECKPOINT_INTERVAL = Duration.ofMinutes(10);

  /** What a read_committed consumer sees after a crash. */
  public enum Delivery {
    EXACTLY_ONCE,
    AT_LEAST_ONCE
  }

  static JobSettings read(Section job) {
    String name = job.text("name").orElse("tapline");
    if (!name.matches("\\w[\\w.-]{0,199}")) {
      throw job.refuse("name", "must be up to 200 letters, digits, '.', '_' or '-', not " + name);
    }
    return new JobSettings(
        name,
        job.text("state-dir").orElse("tapline-state"),
        job.has("parallelism") ? job.integer("parallelism", 1, 1, MAX_PARALLELISM) : null,
        job.duration("checkpoint-interval").map(given -> checked(job, given)).orElse(null),
        job.choice("delivery", Delivery.class).orElse(Delivery.EXACTLY_ONCE),
        job.duration("retire-after").orElse(Duration.ZERO),
        job.integer("max-channels", 0, 1, Integer.MAX_VALUE),
        job.flag("accept-loss"),
        job.flag("accept-repeats"));
  }

  private static Duration checked(Section job, Duration interval) {
    // A transaction lasts one interval, and a stock broker aborts it after 15 minutes.
    if (interval.compareTo(MIN_CHECKPOINT_INTERVAL) < 0
        || interval.compareTo(MAX_CHECKPOINT_INTERVAL) > 0) {
      throw job.refuse("checkpoint-interval", "must be from 10ms to 10m");
    }
    return interval;
  }
}
