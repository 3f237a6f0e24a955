package io.tapline.watch;

import io.tapline.page.Story;

/** An episode on its way to Alertmanager. Times are the wall clock's, in epoch milliseconds. */
final class Alert {
  /** Of the alarms topic. */
  final int partition;

  final long openedAt;
  Story story;
  long changedAt;

  /** When Alertmanager first had it as firing; 0 if it has yet to. */
  long firedAt;

  /** That of its earliest record which has not been passed on. */
  long unsentOffset;

  Alert(Story story, int partition, long openedAt) {
    this.story = story;
    this.partition = partition;
    this.openedAt = openedAt;
  }
}
