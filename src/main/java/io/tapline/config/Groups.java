package io.tapline.config;

import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Which channels are judged together: the {@code groups} setting. */
public final class Groups implements Serializable {
  private static final long serialVersionUID = 1;

  /** No groups at all. */
  public static final Groups NONE = new Groups(List.of());

  /**
   * The group that a channel is in.
   *
   * @param name the group's
   * @param sensitivity above 1 for more alarms, below 1 for fewer
   */
  public record Membership(String name, double sensitivity) {}

  /** With no name, the values of the variables give one. */
  private record GroupMatch(Glob match, String name, double sensitivity) implements Serializable {
    Membership membership(Map<String, String> values) {
      String own = name.isEmpty() ? String.join("/", values.values()) : name;
      return new Membership(own.isEmpty() ? match.toString() : own, sensitivity);
    }
  }

  private final GroupMatch[] entries;

  private Groups(List<GroupMatch> entries) {
    this.entries = entries.toArray(GroupMatch[]::new);
  }

  static Groups read(Section root) {
    List<GroupMatch> entries = new ArrayList<>();
    for (Section item : root.items("groups")) {
      String name = item.text("name").orElse("");
      double sensitivity = item.number("sensitivity", 1, value -> value > 0, "a positive number");
      Glob match = Glob.read(item);
      if (!name.isEmpty() && !match.variables().isEmpty()) {
        throw item.refuse("name", "cannot be set, since " + match + " names its groups");
      }
      entries.add(new GroupMatch(match, name, sensitivity));
    }
    return new Groups(entries);
  }

  public boolean isEmpty() {
    return entries.length == 0;
  }

  /** By the first entry that matches. */
  public Optional<Membership> of(String channel) {
    for (GroupMatch entry : entries) {
      Optional<Membership> found = entry.match.bind(channel).map(entry::membership);
      if (found.isPresent()) {
        return found;
      }
    }
    return Optional.empty();
  }
}
