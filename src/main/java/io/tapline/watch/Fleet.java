package io.tapline.watch;

import io.tapline.page.LatestPoints;
import io.tapline.page.Owner;
import io.tapline.page.Point;
import java.text.Normalizer;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.SequencedMap;
import java.util.regex.Pattern;

/**
 * The latest points of every channel and group, in a fixed amount of memory. The more there are,
 * the fewer points each has, and past the limit those heard from longest ago are forgotten.
 */
final class Fleet {
  static final int MAX_POINTS = 4096;

  /** The objects of one entry, without its name's characters and its points. */
  private static final int ENTRY_BYTES = 160;

  private static final Pattern ACCENT = Pattern.compile("\\p{M}");

  private record Heard(String searchName, LatestPoints points) {}

  private final SequencedMap<Owner, Heard> byOwner = new LinkedHashMap<>();
  private final long maxBytes;
  private long nameBytes;
  private int pointsEach = MAX_POINTS;

  Fleet(long maxBytes) {
    this.maxBytes = maxBytes;
  }

  synchronized void add(Owner owner, Point point) {
    Heard heard = byOwner.get(owner);
    if (heard == null) {
      heard = new Heard(fold(owner.name()), new LatestPoints());
      nameBytes += bytesOf(owner);
    }
    byOwner.putLast(owner, heard);
    while (nameBytes + (long) byOwner.size() * pointsEach * LatestPoints.POINT_BYTES > maxBytes) {
      makeRoom();
    }
    heard.points.add(point, pointsEach);
  }

  synchronized List<Point> pointsOf(Owner owner) {
    Heard heard = byOwner.get(owner);
    return heard == null ? List.of() : heard.points.toList();
  }

  synchronized int size() {
    return byOwner.size();
  }

  /** Those whose names contain some text, whatever its case, accents and outer spaces. */
  synchronized List<Owner> find(String text) {
    String wanted = fold(text.strip());
    return byOwner.entrySet().stream()
        .filter(entry -> entry.getValue().searchName.contains(wanted))
        .map(Map.Entry::getKey)
        .toList();
  }

  private void makeRoom() {
    if (pointsEach > 1) {
      pointsEach = pointsEach * 3 / 4;
      byOwner.values().forEach(heard -> heard.points.limitTo(pointsEach));
    } else {
      nameBytes -= bytesOf(byOwner.pollFirstEntry().getKey());
    }
  }

  private static long bytesOf(Owner owner) {
    return ENTRY_BYTES + 3L * owner.name().length();
  }

  private static String fold(String text) {
    return ACCENT
        .matcher(Normalizer.normalize(text, Normalizer.Form.NFKD))
        .replaceAll("")
        .toLowerCase(Locale.ROOT);
  }
}
