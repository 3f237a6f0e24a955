package io.tapline.kafka.commit;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Arrays;
import java.util.UUID;
import org.apache.kafka.common.Uuid;
import org.jspecify.annotations.Nullable;

/**
 * A line of state: all that descends from an empty start on some topics, while the job's name and
 * output topic stay the same. Each has its own marks and transactional ids, so two jobs that share
 * only a name cannot harm each other.
 *
 * @param job the job's name, which names the commit log
 * @param log the id of that topic, which tells it from a later one of its name
 * @param id 16 hexadecimal digits; empty in state of format 1 or 2
 * @param output the topic of results; empty in state of format 1 or 2
 */
record Lineage(String job, Uuid log, String id, String output) {
  /** An id that the same parts always give. */
  static String idOf(@Nullable Object... parts) {
    UUID hash = UUID.nameUUIDFromBytes(Arrays.toString(parts).getBytes(UTF_8));
    return "%016x".formatted(hash.getLeastSignificantBits());
  }

  /** Whether it is of format 1 or 2, whose marks and writers had no owner. */
  boolean isAnonymous() {
    return id.isEmpty();
  }

  WriterId writer(int slot, int turn) {
    return new WriterId(job, id, slot, turn);
  }

  boolean owns(WriterId writer) {
    return writer.job().equals(job) && writer.lineage().equals(id);
  }
}
