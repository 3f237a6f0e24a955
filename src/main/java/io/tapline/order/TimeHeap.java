package io.tapline.order;

import io.tapline.channel.Timed;
import io.tapline.channel.Unordered;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One channel's held inputs, by time and then by arrival. It is a binary heap with the times in an
 * array of their own: a PriorityQueue would miss the cache at every comparison, which costs more
 * than all else that a sample needs.
 */
final class TimeHeap {
  private long[] times = new long[2];
  private HeldInput[] inputs = new HeldInput[2];
  private int size;
  private long latestTime = Long.MIN_VALUE;
  private long latestReadAt;

  /** The last place given to each partition's inputs, for those that keep its order. */
  private @Nullable Map<Integer, Place> lastByPartition;

  private record Place(long time, long tieBreak) {
    Place orLater(Place other) {
      return other.time > time || (other.time == time && other.tieBreak > tieBreak) ? other : this;
    }
  }

  /** An input with no time goes after all that came before it. */
  void add(HeldInput held, Timed input) {
    long time = input.time() == Timed.NO_TIME ? latestTime : input.time();
    if (held.sentAt != Timed.NO_TIME) {
      if (lastByPartition == null) {
        lastByPartition = new HashMap<>(2);
      }
      Place place =
          lastByPartition.merge(
              input.origin().partition(), new Place(held.sentAt, input.time()), Place::orLater);
      time = place.time;
      held.tieBreak = place.tieBreak;
    }
    latestTime = Math.max(latestTime, time);
    latestReadAt = held.readAt;
    if (size == times.length) {
      resize(2 * size);
    }
    siftUp(size++, time, held);
  }

  int size() {
    return size;
  }

  boolean isEmpty() {
    return size == 0;
  }

  /** An input that needs no ordering, made to wait with those that are held. */
  Unordered join(Timed input) {
    return new Unordered(input, latestReadAt, lastByPartition == null ? Timed.NO_TIME : latestTime);
  }

  /** The lane must not be empty. */
  HeldInput first() {
    return inputs[0];
  }

  long firstTime() {
    return times[0];
  }

  HeldInput removeFirst() {
    HeldInput first = inputs[0];
    size--;
    // The last input is nearly always late, so the gap goes down to a leaf before it is placed.
    int gap = 0;
    for (int child = 1; child < size; child = 2 * gap + 1) {
      if (child + 1 < size && precedes(times[child + 1], inputs[child + 1], child)) {
        child++;
      }
      place(gap, times[child], inputs[child]);
      gap = child;
    }
    siftUp(gap, times[size], inputs[size]);
    if (size > 0 && size < times.length / 4) {
      resize(times.length / 2);
    }
    return first;
  }

  private void siftUp(int from, long time, HeldInput held) {
    int gap = from;
    while (gap > 0 && precedes(time, held, (gap - 1) / 2)) {
      int parent = (gap - 1) / 2;
      place(gap, times[parent], inputs[parent]);
      gap = parent;
    }
    place(gap, time, held);
  }

  private boolean precedes(long time, HeldInput held, int index) {
    if (time != times[index]) {
      return time < times[index];
    }
    HeldInput other = inputs[index];
    return held.tieBreak != other.tieBreak
        ? held.tieBreak < other.tieBreak
        : held.arrival < other.arrival;
  }

  private void place(int index, long time, HeldInput held) {
    times[index] = time;
    inputs[index] = held;
  }

  private void resize(int capacity) {
    times = Arrays.copyOf(times, capacity);
    inputs = Arrays.copyOf(inputs, capacity);
  }
}
