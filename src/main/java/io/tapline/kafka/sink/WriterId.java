package io.tapline.kafka.sink;

import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A transactional id.
 *
 * @param job the job's name
 * @param slot the index of the subtask that writes under it
 * @param turn which of that subtask's producers
 */
record WriterId(String job, int slot, int turn) {
  private static final Pattern FORM = Pattern.compile("(.+)-writer-(\\d{1,5})-(\\d{1,5})");

  static Optional<WriterId> parse(String id) {
    Matcher parts = FORM.matcher(id);
    return parts.matches()
        ? Optional.of(
            new WriterId(
                parts.group(1), Integer.parseInt(parts.group(2)), Integer.parseInt(parts.group(3))))
        : Optional.empty();
  }

  @Override
  public String toString() {
    return job + "-writer-" + slot + "-" + turn;
  }
}
