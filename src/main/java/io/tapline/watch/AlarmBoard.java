package io.tapline.watch;

import io.tapline.channel.Alarm;
import io.tapline.episode.Symptom;
import io.tapline.page.Owner;
import io.tapline.page.Story;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.SequencedMap;
import java.util.stream.Stream;

/** The episodes that are open, and the latest that have closed. */
final class AlarmBoard {
  /** Past this many, those that opened first are forgotten. */
  static final int MAX_OPEN = 150_000;

  private static final int MAX_CLOSED = 10_000;

  /** An owner has at most one episode of silence open, and one other. */
  record Slot(String name, boolean isGroup, boolean isSilence) {
    static Slot of(Alarm alarm) {
      return new Slot(alarm.channel(), alarm.ofGroup(), alarm.reason() == Symptom.SILENT);
    }
  }

  private record Identity(Owner owner, String id) {}

  private final SequencedMap<Slot, Story> open = new LinkedHashMap<>();
  private final SequencedMap<Identity, Story> closed = new LinkedHashMap<>();

  synchronized void add(Alarm alarm) {
    Story before = open.remove(Slot.of(alarm));
    Story story = before != null && before.goesOnWith(alarm) ? before.then(alarm) : Story.of(alarm);
    if (story.isOpen()) {
      open.put(Slot.of(alarm), story);
    } else {
      closed.putLast(new Identity(story.owner(), alarm.id()), story);
    }
    if (open.size() > MAX_OPEN) {
      open.pollFirstEntry();
    }
    if (closed.size() > MAX_CLOSED) {
      closed.pollFirstEntry();
    }
  }

  synchronized int openCount() {
    return open.size();
  }

  synchronized List<Story> worstOpen(int count) {
    return open.values().stream().sorted(Story.WORST_FIRST).limit(count).toList();
  }

  /** By their own times, since partitions are read in no common order. */
  synchronized List<Story> latestClosed(int count) {
    return closed.reversed().values().stream()
        .sorted(Comparator.<Story>comparingLong(story -> story.latest().time()).reversed())
        .limit(count)
        .toList();
  }

  /** A channel also has those of its groups for which it is most to blame. */
  synchronized List<Story> storiesOf(Owner owner) {
    return Stream.concat(closed.values().stream(), open.values().stream())
        .filter(story ->
            story.owner().equals(owner) || (!owner.isGroup() && story.blamesMost(owner.name())))
        .toList();
  }
}
