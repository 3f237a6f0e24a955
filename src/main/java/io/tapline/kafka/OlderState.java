package io.tapline.kafka;

import io.tapline.config.Settings;
import io.tapline.flink.runtime.Incurable;
import org.slf4j.LoggerFactory;

/** What happens when the job starts from state that its output has already passed. */
public final class OlderState {
  private OlderState() {}

  /** Stops the job, or with {@code job.accept-repeats} logs the evidence. */
  public static void refuseUnlessAccepted(Settings settings, String evidence) {
    if (!settings.job().acceptRepeats()) {
      throw Incurable.because(
          evidence
              + ", so starting from it would write results twice. Start from the newest savepoint or checkpoint. "
              + "To go back to this one on purpose, run once with --set job.accept-repeats=true, best with a new kafka.output");
    }
    LoggerFactory.getLogger(OlderState.class).warn("results will be repeated: {}", evidence);
  }
}
