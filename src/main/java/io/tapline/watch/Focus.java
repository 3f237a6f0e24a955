package io.tapline.watch;

import io.tapline.channel.Forecast;
import io.tapline.page.LatestPoints;
import io.tapline.page.Point;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A channel or group that someone is looking at, which gets more history than the others. */
final class Focus {
  private LatestPoints points = new LatestPoints();
  private @Nullable Forecast forecast;
  private volatile boolean searching = true;

  synchronized void add(Point point) {
    points.add(point, Fleet.MAX_POINTS);
  }

  /** Puts points before those that it has, and says whether it has room for still older ones. */
  synchronized boolean addOlder(List<Point> older) {
    List<Point> newer = points.toList();
    points = new LatestPoints();
    older.forEach(this::add);
    newer.forEach(this::add);
    List<Point> all = points.toList();
    return all.isEmpty() || (all.size() < Fleet.MAX_POINTS && all.getFirst().n() > 1);
  }

  synchronized List<Point> points() {
    return points.toList();
  }

  synchronized void setForecast(Forecast latest) {
    forecast = latest;
  }

  synchronized void offerOlderForecast(Forecast older) {
    if (forecast == null) {
      forecast = older;
    }
  }

  synchronized @Nullable Forecast forecast() {
    return forecast;
  }

  /** Whether its history is still being read. */
  boolean isSearching() {
    return searching;
  }

  void endSearch() {
    searching = false;
  }
}
