package io.tapline.order;

import io.tapline.channel.Channel;
import io.tapline.channel.Timed;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Map;
import java.util.NavigableSet;
import java.util.TreeSet;
import java.util.function.Consumer;

/** Keeps a deadline for each channel that has {@code model.silent-after}. */
public final class SilenceWatch {
  /** What silence is measured in. */
  public enum Clock {
    /** The samples' own times, which a watermark or a recording's end moves on. */
    SAMPLE_TIME,
    /**
     * The time for which the job has kept up with Kafka. Its watermark then moves in small steps,
     * and it leaps after the job or the broker was down or behind.
     */
    LISTENING_TIME
  }

  /** A longer step of the watermark is an interruption. A sample may be this far ahead of it. */
  private static final long MAX_STEP_MILLIS = 3000;

  private static final class Deadline {
    final String name;
    long heardAt;
    long patience;

    /** Its place in the queue: never after it is due, so that a sample need not move it. */
    long lookAt = Long.MAX_VALUE;

    Deadline(String name) {
      this.name = name;
    }
  }

  private final Clock clock;
  private final Consumer<String> silent;
  private final Map<String, Deadline> byName = new HashMap<>();
  private final NavigableSet<Deadline> queue =
      new TreeSet<>(Comparator.<Deadline>comparingLong(d -> d.lookAt).thenComparing(d -> d.name));
  private long watermark = Long.MIN_VALUE;
  private boolean used;
  private long listened;
  private long resumedAt = Long.MIN_VALUE;

  SilenceWatch(Clock clock, Consumer<String> silent) {
    this.clock = clock;
    this.silent = silent;
  }

  /** Starts a channel's wait anew: after a sample, or when it is restored. */
  public void hear(String name, Channel channel) {
    long now = clock == Clock.SAMPLE_TIME ? channel.lastTime() : listened + MAX_STEP_MILLIS;
    if (now != Timed.NO_TIME && channel.patience().isPresent()) {
      used = true;
      byName.computeIfAbsent(name, Deadline::new).heardAt = now;
      review(name, channel);
    }
  }

  /** Takes up another model, which may be the channel's first to have a limit. */
  void adopt(String name, Channel channel) {
    if (byName.containsKey(name)) {
      review(name, channel);
    } else {
      hear(name, channel);
    }
  }

  /** Whether any channel has had a deadline. */
  public boolean isUsed() {
    return used;
  }

  /** Takes up what a control has changed. */
  void review(String name, Channel channel) {
    Deadline deadline = byName.get(name);
    if (deadline == null) {
      return;
    }
    deadline.patience = channel.patience().orElse(0);
    if (deadline.patience == 0) {
      forget(name);
    } else if (dueAt(deadline) < deadline.lookAt) {
      requeue(deadline);
    }
  }

  public void forget(String name) {
    Deadline deadline = byName.remove(name);
    if (deadline != null) {
      queue.remove(deadline);
    }
  }

  /** A sample that comes after its channel's deadline shows the silence before it. */
  void anticipate(Timed sample) {
    Deadline deadline = clock == Clock.SAMPLE_TIME ? byName.get(sample.channel()) : null;
    if (deadline != null && dueAt(deadline) < sample.time()) {
      expire(deadline);
    }
  }

  /** Takes a watermark. That of the end of all input is no time. */
  public void advance(long mark) {
    if (mark == Long.MAX_VALUE) {
      return;
    }
    if (clock == Clock.LISTENING_TIME) {
      if (watermark < mark - MAX_STEP_MILLIS) {
        resumedAt = listened + MAX_STEP_MILLIS;
      } else {
        listened += mark - watermark;
      }
      watermark = mark;
    }
    long now = clock == Clock.SAMPLE_TIME ? mark : listened;
    while (!queue.isEmpty() && queue.first().lookAt < now) {
      Deadline first = queue.first();
      if (dueAt(first) < now) {
        expire(first);
      } else {
        requeue(first);
      }
    }
  }

  /**
   * Producers may have lost samples in an interruption, so the wait starts again after one. It is
   * at most doubled, or a job that often falls behind would never notice.
   */
  private long dueAt(Deadline deadline) {
    long start = Math.max(deadline.heardAt, resumedAt);
    return Math.min(start, deadline.heardAt + deadline.patience) + deadline.patience;
  }

  private void requeue(Deadline deadline) {
    queue.remove(deadline);
    deadline.lookAt = dueAt(deadline);
    queue.add(deadline);
  }

  private void expire(Deadline deadline) {
    forget(deadline.name);
    silent.accept(deadline.name);
  }
}
