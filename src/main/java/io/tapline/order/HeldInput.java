package io.tapline.order;

import io.tapline.channel.Timed;
import io.tapline.channel.Unordered;
import org.jspecify.annotations.Nullable;

/** An input that waits in a {@link TimeHeap} for its turn. */
final class HeldInput {
  final TimeHeap lane;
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

  HeldInput(TimeHeap lane, Unordered unordered, long arrival) {
    this.lane = lane;
    this.arrival = arrival;
    input = unordered.input();
    readAt = unordered.readAt();
    sentAt = unordered.sentAt();
    bytes = ReorderBuffer.footprint(input);
  }

  boolean isReleased() {
    return input == null;
  }
}
