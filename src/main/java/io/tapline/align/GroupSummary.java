package io.tapline.align;

import io.tapline.config.Groups;
import io.tapline.config.Joins;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A saved group.
 *
 * @param name the group's
 * @param members its channels' names
 * @param count how many results it has given
 * @param lastTime that of its last frame
 * @param warm whether it has learned enough to alarm
 * @param frozen whether it has been told not to learn
 * @param episode the id of the one that is open
 */
public record GroupSummary(
    String name,
    List<String> members,
    long count,
    long lastTime,
    boolean warm,
    boolean frozen,
    @Nullable String episode) {

  /** Of what {@link Aligner#save} gave; empty unless it is a group that has members. */
  public static Optional<GroupSummary> of(String key, byte[] state) {
    if (!Group.isKey(key)) {
      return Optional.empty();
    }
    Group group =
        new Group(key, new Surroundings(Groups.NONE, Joins.NONE, 1, any -> {}, (a, b) -> {}));
    SavedMeeting saved = SavedMeeting.of(state);
    group.read(saved.body());
    return Optional.of(group.summary()).filter(summary -> !summary.members.isEmpty());
  }
}
