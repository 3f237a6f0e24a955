package io.tapline.cli;

import static io.tapline.lab.TextTable.count;

import io.tapline.config.TaplineException;
import io.tapline.local.JobMetrics;
import io.tapline.local.LocalJob;
import java.nio.file.Path;
import java.util.Locale;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Watches an embedded job, with a line of progress now and then, until it is time to stop it. */
final class JobWatch {
  private static final Logger LOG = LoggerFactory.getLogger(JobWatch.class);

  private static final long LOOK_MILLIS = 100;
  private static final long BUSY_LINE_MILLIS = 5000;
  private static final long IDLE_LINE_MILLIS = 60_000;

  /** How long a stop waits for a job that is starting, before it does without a savepoint. */
  private static final long START_PATIENCE_MILLIS = 10_000;

  private static final int STOP_ATTEMPTS = 3;

  private final LocalJob job;
  private final JobMetrics metrics;
  private long lineTime = System.currentTimeMillis();
  private long lineSamples;
  private long lineRejects;

  JobWatch(LocalJob job) {
    this.job = job;
    metrics = job.metrics();
  }

  /** Stops the job at the signal or, if asked, at the input's end, and returns its savepoint. */
  Path run(StopSignal signal, boolean untilEnd) throws InterruptedException {
    for (int attempt = 1; ; attempt++) {
      watch(signal, untilEnd);
      try {
        return stop();
      } catch (TaplineException e) {
        // The last checkpoint may be the one that finds new partitions, and restarts the job.
        if (attempt == STOP_ATTEMPTS || signal.await(0)) {
          throw e;
        }
      }
    }
  }

  private void watch(StopSignal signal, boolean untilEnd) throws InterruptedException {
    while (!signal.await(LOOK_MILLIS)) {
      job.check();
      if (untilEnd && job.hasReachedEnd() && job.isRunning()) {
        return;
      }
      showProgress();
    }
  }

  private Path stop() throws InterruptedException {
    if (!job.isRunning()) {
      job.requireBroker();
    }
    for (long waited = 0;
        !job.isRunning() && waited < START_PATIENCE_MILLIS;
        waited += LOOK_MILLIS) {
      job.check();
      Thread.sleep(LOOK_MILLIS);
    }
    LOG.info(
        "stopping after {} samples of {} channels, {} rejects",
        count(metrics.samples()),
        count(metrics.channels()),
        count(metrics.rejects()));
    return job.stop();
  }

  private void showProgress() {
    long now = System.currentTimeMillis();
    long samples = metrics.samples();
    long rejects = metrics.rejects();
    boolean idle = samples == lineSamples && rejects == lineRejects;
    if (now - lineTime < (idle ? IDLE_LINE_MILLIS : BUSY_LINE_MILLIS)) {
      return;
    }
    LOG.info(
        "{} samples/s, {} channels, {} open alarms, {} rejects, {} records behind, last checkpoint {}",
        count(Math.max(0, samples - lineSamples) * 1000 / (now - lineTime)),
        count(metrics.channels()),
        count(metrics.openEpisodes()),
        count(rejects),
        count(metrics.lag()),
        lastCheckpoint(now));
    lineTime = now;
    lineSamples = samples;
    lineRejects = rejects;
  }

  private String lastCheckpoint(long now) {
    long completed = metrics.ofJob("lastCheckpointCompletedTimestamp");
    if (completed <= 0) {
      return "none yet";
    }
    return String.format(
        Locale.ROOT,
        "%d s ago (%.1f MB in %d ms)",
        (now - completed) / 1000,
        metrics.ofJob("lastCheckpointFullSize") / 1e6,
        metrics.ofJob("lastCheckpointDuration"));
  }
}
