package io.tapline.channel;

import org.jspecify.annotations.Nullable;

/** An input that waits in a {@link Lane} for its turn. */
final class Held {
  final Lane lane;
  final long arrival;
  final long readAt;
  final long sentAt;
  final int bytes;

  /** Orders inputs whose places in the lane are equal, before their arrival does. */
  long tieBreak;

  /** Whether a whole window has arrived since. */
  boolean ripe;

  /** Null once released. */
  @Nullable Timed input;

  Held(Lane lane, Unordered unordered, long arrival) {
    this.lane = lane;
    this.arrival = arrival;
    input = unordered.input();
    readAt = unordered.readAt();
    sentAt = unordered.sentAt();
    bytes = Reorder.footprint(input);
  }

  boolean isReleased() {
    return input == null;
  }
}
