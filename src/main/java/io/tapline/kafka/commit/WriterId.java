package io.tapline.kafka.commit;

import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A transactional id.
 *
 * @param job the job's name
 * @param lineage the id of its {@link Lineage}
 * @param slot the index of the subtask that writes under it
 * @param turn which of that subtask's producers
 */
public record WriterId(String job, String lineage, int slot, int turn) {
  private static final Pattern FORM =
      Pattern.compile("(.+)-writer-(?:(\\p{XDigit}{16})-)?(\\d{1,5})-(\\d{1,5})");

  /** Empty for an id that is not Tapline's. */
  public static Optional<WriterId> parse(String id) {
    Matcher parts = FORM.matcher(id);
    return parts.matches()
        ? Optional.of(
            new WriterId(
                parts.group(1),
                parts.group(2) == null ? "" : parts.group(2),
                Integer.parseInt(parts.group(3)),
                Integer.parseInt(parts.group(4))))
        : Optional.empty();
  }

  @Override
  public String toString() {
    return job + "-writer-" + (lineage.isEmpty() ? "" : lineage + "-") + slot + "-" + turn;
  }
}
