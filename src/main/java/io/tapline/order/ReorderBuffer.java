package io.tapline.order;

import io.tapline.channel.Block;
import io.tapline.channel.Input;
import io.tapline.channel.Sample;
import io.tapline.channel.Timed;
import io.tapline.channel.Unordered;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Queue;
import java.util.function.Consumer;
import java.util.stream.Stream;

/**
 * Puts each channel's {@link Unordered} inputs in time order. Times are only compared within a
 * channel, so no channel's clock can affect another.
 *
 * <p>An input leaves in one of two ways. When the caller knows that nothing earlier is on its way,
 * it calls {@link #releaseReadBy}. In a backlog it cannot know, and a sliding window bounds the
 * memory instead: an input is ripe once {@link #WINDOW_BYTES} more have arrived, and a channel's
 * earliest input leaves when it is ripe. One that came far ahead of its turn thus stays for as long
 * as earlier ones keep coming.
 */
public final class ReorderBuffer {
  /** About 250,000 single samples. Ripe inputs that wait may take as much again. */
  public static final long WINDOW_BYTES = 32 << 20;

  private static final int OBJECT_BYTES = 128;

  /** What a channel with held inputs takes beyond them, counting its copy at a checkpoint. */
  private static final int LANE_BYTES = 600;

  private final Consumer<Timed> released;
  private final long windowBytes;
  private final long maxLanes;
  private final Map<String, TimeHeap> lanes = new LinkedHashMap<>();
  private final Queue<HeldInput> window = new ArrayDeque<>();

  /** Those that left the window before their turn, in order of arrival; some since released. */
  private final Queue<HeldInput> overdue = new ArrayDeque<>();

  private boolean withTies;
  private long bytesInWindow;
  private long bytesHeld;
  private long arrivals;
  private int size;

  /**
   * Hands each input to {@code released} when its turn comes.
   *
   * @param laneBytes the memory for the channels that have held inputs, apart from those inputs
   */
  public ReorderBuffer(Consumer<Timed> released, long laneBytes) {
    this(released, WINDOW_BYTES, laneBytes);
  }

  ReorderBuffer(Consumer<Timed> released, long windowBytes, long laneBytes) {
    maxLanes = laneBytes / LANE_BYTES;
    this.released = released;
    this.windowBytes = windowBytes;
  }

  /** One that releases all of a channel's held inputs of one time in a row. */
  public static ReorderBuffer withTies(Consumer<Timed> released, long laneBytes) {
    ReorderBuffer buffer = new ReorderBuffer(released, laneBytes);
    buffer.withTies = true;
    return buffer;
  }

  /** About how much memory an input takes while it is held. */
  public static int footprint(Timed input) {
    int contents =
        switch (input) {
          case Sample sample -> Double.BYTES * sample.x().length;
          case Block block -> Double.BYTES * (block.values().length + block.x().length);
          case Packet packet -> packet.subject().length() + packet.bytes().length;
          default -> 0;
        };
    return OBJECT_BYTES + input.channel().length() + contents + bytesOf(input.origin().tags());
  }

  private static int bytesOf(Map<String, String> tags) {
    return tags.isEmpty()
        ? 0
        : OBJECT_BYTES + tags.values().stream().mapToInt(tag -> OBJECT_BYTES + tag.length()).sum();
  }

  /** Holds an unordered input. Any other passes at once, unless it would overtake held ones. */
  public void accept(Input input) {
    if (input instanceof Unordered unordered) {
      hold(unordered);
      slideWindow();
      return;
    }
    TimeHeap lane = size == 0 ? null : lanes.get(input.channel());
    if (lane == null) {
      released.accept((Timed) input);
    } else {
      accept(lane.join((Timed) input));
    }
  }

  /** Releases what was read at or before this time, and whatever precedes that in its channel. */
  public void releaseReadBy(long time) {
    while (!overdue.isEmpty() && overdue.element().readAt <= time) {
      releaseThrough(overdue.remove());
    }
    while (!window.isEmpty() && window.element().readAt <= time) {
      releaseThrough(leaveWindow());
    }
  }

  /** Releases everything. */
  public void releaseAll() {
    releaseReadBy(Long.MAX_VALUE);
  }

  boolean holds(String channel) {
    return lanes.containsKey(channel);
  }

  /** How many inputs are held. */
  public int size() {
    return size;
  }

  /** Each channel's held inputs, in order of arrival. */
  public Map<String, List<Unordered>> snapshot() {
    Map<String, List<Unordered>> byChannel = new HashMap<>();
    for (Iterator<HeldInput> all = Stream.concat(overdue.stream(), window.stream()).iterator();
        all.hasNext(); ) {
      HeldInput held = all.next();
      if (held.input != null) {
        byChannel
            .computeIfAbsent(held.input.channel(), name -> new ArrayList<>())
            .add(new Unordered(held.input, held.readAt, held.sentAt));
      }
    }
    return byChannel;
  }

  /** Takes back the lists of a {@link #snapshot}, releasing nothing yet. */
  public void restore(List<List<Unordered>> channels) {
    List<Unordered> all = new ArrayList<>();
    for (List<Unordered> channel : channels) {
      // Readers' clocks differ a little, and sorting by them must not reorder a channel.
      long readAt = Long.MIN_VALUE;
      for (Unordered input : channel) {
        readAt = Math.max(readAt, input.readAt());
        all.add(new Unordered(input.input(), readAt, input.sentAt()));
      }
    }
    all.sort(Comparator.comparingLong(Unordered::readAt));
    all.forEach(this::hold);
  }

  private void hold(Unordered unordered) {
    TimeHeap lane = lanes.computeIfAbsent(unordered.channel(), name -> new TimeHeap());
    HeldInput held = new HeldInput(lane, unordered, arrivals++);
    lane.add(held, unordered.input());
    window.add(held);
    bytesInWindow += held.bytes;
    bytesHeld += held.bytes;
    size++;
  }

  private void slideWindow() {
    while (bytesInWindow > windowBytes) {
      HeldInput held = leaveWindow();
      held.ripe = true;
      if (held.lane.first() == held) {
        releaseThrough(held);
      } else {
        overdue.add(held);
      }
    }
    while (!overdue.isEmpty() && (overdue.element().isReleased() || bytesHeld > 2 * windowBytes)) {
      releaseThrough(overdue.remove());
    }
    if (lanes.size() > maxLanes) {
      closeLanes();
    }
    // One that waits for long keeps the released ones behind it in the queue.
    if (overdue.size() > 2 * size) {
      overdue.removeIf(HeldInput::isReleased);
    }
  }

  /**
   * A flood of names would take several times the window. Its channels have one input each, so the
   * oldest of the shortest lanes go first.
   */
  private void closeLanes() {
    List<TimeHeap> shortest =
        lanes.values().stream()
            .sorted(Comparator.comparingInt(TimeHeap::size))
            .limit(1 + lanes.size() / 4)
            .toList();
    for (TimeHeap lane : shortest) {
      while (!lane.isEmpty()) {
        releaseThrough(lane.first());
      }
    }
  }

  private HeldInput leaveWindow() {
    HeldInput held = window.remove();
    bytesInWindow -= held.bytes;
    return held;
  }

  /** Releases a channel's inputs up to this one, and the ripe ones that were waiting for those. */
  private void releaseThrough(HeldInput last) {
    TimeHeap lane = last.lane;
    boolean tied = false;
    while (!last.isReleased() || tied || (!lane.isEmpty() && lane.first().ripe)) {
      long time = lane.firstTime();
      HeldInput held = lane.removeFirst();
      Timed input = Objects.requireNonNull(held.input);
      held.input = null;
      bytesHeld -= held.bytes;
      size--;
      tied = withTies && !lane.isEmpty() && lane.firstTime() == time;
      if (lane.isEmpty()) {
        lanes.remove(input.channel());
      }
      released.accept(input);
    }
  }
}
