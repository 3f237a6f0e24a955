package io.tapline.align;

import io.tapline.channel.Input;
import io.tapline.channel.Reject;
import io.tapline.channel.Sample;
import io.tapline.channel.Skip;
import io.tapline.channel.Timed;
import io.tapline.channel.Unordered;
import io.tapline.order.ReorderBuffer;
import io.tapline.state.StateWriter;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * The aligning step, with no Flink in it. It puts each meeting's {@link Routed} inputs in time
 * order, and hands it all samples of one time together.
 */
public final class Aligner {
  /** The objects of a meeting that knows nothing, counting its entry in state. */
  private static final int MEETING_BYTES = 1000;

  /** Takes a meeting's bytes, or null for one that is no more. */
  public interface Store {
    void put(String key, byte @Nullable [] state) throws Exception;
  }

  private static final class Place {
    final Meeting meeting;
    final Simultaneous gathered;
    long lastActive;
    boolean changed;

    /** What has been counted for it. */
    long bytes;

    Place(Meeting meeting) {
      this.meeting = meeting;
      gathered = new Simultaneous(meeting);
    }
  }

  private final Surroundings around;
  private final LongSupplier runningTime;
  private final ReorderBuffer reorder;
  private final Map<String, Place> places = new LinkedHashMap<>();
  private final List<String> removed = new ArrayList<>();

  /** The buffer releases one time's samples in a row, so only this one can have any gathered. */
  private @Nullable Place releasedTo;

  private boolean hasRefused;

  /**
   * Starts with no meetings.
   *
   * @param laneBytes see {@link ReorderBuffer}
   * @param runningTime the clock of {@link #retireSilentSince}
   */
  public Aligner(Surroundings around, long laneBytes, LongSupplier runningTime) {
    this.around = around;
    this.runningTime = runningTime;
    reorder = ReorderBuffer.withTies(this::takeReleased, laneBytes);
  }

  /** Takes an input that comes in time order. It waits only until a later one shows that. */
  public void take(Routed input) {
    deliver(input);
  }

  /** Takes an input that may have overtaken others, in an {@link Unordered}. */
  public void hold(Input input) {
    reorder.accept(input);
    flushReleased();
  }

  /** See {@link ReorderBuffer#releaseReadBy}. */
  public void releaseReadBy(long time) {
    reorder.releaseReadBy(time);
    flushReleased();
  }

  /** Takes the end of all input. */
  public void finish() {
    releaseReadBy(Long.MAX_VALUE);
    places.values().forEach(place -> place.gathered.flush());
  }

  /** The inputs that wait for their turn. */
  public ReorderBuffer held() {
    return reorder;
  }

  private void takeReleased(Timed input) {
    Place place = deliver((Routed) input);
    if (place != releasedTo) {
      flushReleased();
      releasedTo = place;
    }
  }

  private void flushReleased() {
    if (releasedTo != null) {
      releasedTo.gathered.flush();
      weigh(releasedTo);
      releasedTo = null;
    }
  }

  private @Nullable Place deliver(Routed routed) {
    Place place = places.get(routed.channel());
    if (place == null) {
      if (!around.hasRoom()) {
        refuse(routed);
        return null;
      }
      place = open(routed.channel());
    }
    place.changed = true;
    place.lastActive = runningTime.getAsLong();
    if (routed.input() instanceof Sample) {
      if (place.gathered.add(routed)) {
        weigh(place);
      }
    } else {
      place.gathered.flush();
      place.meeting.pass(routed.input());
      weigh(place);
    }
    return place;
  }

  /** A copy has its own results, so one reject says that groups are missing. */
  private void refuse(Routed routed) {
    if ((routed.goesOn() || !hasRefused) && !(routed.input() instanceof Skip)) {
      hasRefused = true;
      around.give(
          Reject.of(
              routed.input(),
              Reject.Reason.TOO_MANY_CHANNELS,
              "its group or join is new, and memory holds no more; give the job more heap"));
    }
  }

  private Place open(String key) {
    Place place = new Place(Group.isKey(key) ? new Group(key, around) : new Junction(around));
    places.put(key, place);
    weigh(place);
    return place;
  }

  private void weigh(Place place) {
    long bytes = MEETING_BYTES + place.meeting.footprint();
    around.addBytes(bytes - place.bytes);
    place.bytes = bytes;
  }

  /** Drops what is known by each meeting that has had no input since that running time. */
  public void retireSilentSince(long time) {
    for (var entry : List.copyOf(places.entrySet())) {
      Place place = entry.getValue();
      if (place.lastActive >= time) {
        continue;
      }
      if (place.meeting.retire()) {
        place.lastActive = Long.MAX_VALUE;
        place.changed = true;
        weigh(place);
      } else {
        around.addBytes(-place.bytes);
        removed.add(entry.getKey());
        places.remove(entry.getKey());
      }
    }
  }

  /** Gives each meeting that has changed since the last call. Not for inputs given to take. */
  public void save(Store store) throws Exception {
    for (String key : removed) {
      store.put(key, null);
    }
    removed.clear();
    StateWriter out = new StateWriter();
    for (var entry : places.entrySet()) {
      Place place = entry.getValue();
      if (place.changed) {
        store.put(entry.getKey(), SavedMeeting.write(place.meeting, place.lastActive, out));
        place.changed = false;
      }
    }
  }

  /** Takes back one meeting. A group that the settings no longer have closes its episode. */
  public void restore(String key, byte[] state) {
    SavedMeeting saved = SavedMeeting.of(state);
    Place place = open(key);
    place.meeting.load(saved.body());
    place.lastActive = saved.lastActive();
    place.changed = true;
    weigh(place);
  }
}
