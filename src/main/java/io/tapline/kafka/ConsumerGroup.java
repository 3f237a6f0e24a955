package io.tapline.kafka;

import io.tapline.config.TaplineException;
import java.util.Objects;
import org.apache.kafka.clients.admin.Admin;

/** The job's consumer group, whose offsets show lag and that a job of this name has run before. */
public final class ConsumerGroup {
  private ConsumerGroup() {}

  /** Refuses to start without state where an earlier run has already written results. */
  public static void requireNoProgress(Admin admin, String name) {
    boolean progress =
        Topics.await(admin.listConsumerGroupOffsets(name).partitionsToOffsetAndMetadata())
            .values()
            .stream()
            .filter(Objects::nonNull)
            .anyMatch(committed -> committed.offset() > 0);
    if (progress) {
      throw new TaplineException(
          ("the consumer group %s has already read input, but there is no state to resume from, so every model would be lost and every result written again. "
                  + "Point job.state-dir (on a cluster, --fromSavepoint) at the state, choose another job.name, or start over with --fresh")
              .formatted(name));
    }
  }
}
