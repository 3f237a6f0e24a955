package io.tapline.align;

import io.tapline.channel.Origin;
import io.tapline.channel.Timed;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Gathers one meeting's samples until it is known that no more have the same time. */
final class Simultaneous {
  /** Bounds the memory that a stopped clock can take. */
  private static final int MAX_SAMPLES = 1 << 14;

  private final Meeting meeting;
  private final List<Routed> samples = new ArrayList<>();

  /** Those that are gathered, if they have no time. */
  private final Set<String> channels = new HashSet<>();

  /** Whether records have been seen to hold several samples, as a table's rows do. */
  private boolean inRows;

  Simultaneous(Meeting meeting) {
    this.meeting = meeting;
  }

  /** Says whether the meeting was given the earlier ones. */
  boolean add(Routed sample) {
    boolean later = !samples.isEmpty() && !belongs(sample, samples.getLast());
    if (later) {
      flush();
    }
    samples.add(sample);
    if (sample.time() == Timed.NO_TIME) {
      channels.add(identity(sample));
    }
    return later;
  }

  void flush() {
    if (!samples.isEmpty()) {
      meeting.take(samples);
      samples.clear();
      channels.clear();
    }
  }

  private boolean belongs(Routed sample, Routed previous) {
    if (sample.time() != previous.time() || samples.size() == MAX_SAMPLES) {
      return false;
    }
    if (sample.time() != Timed.NO_TIME) {
      return true;
    }
    Origin origin = sample.origin();
    boolean sameRecord = origin.equals(previous.origin());
    inRows |= sameRecord && !sample.input().channel().equals(previous.input().channel());
    return (sameRecord || !inRows) && !channels.contains(identity(sample));
  }

  /** A channel that is both a source and a reader comes twice. */
  private static String identity(Routed sample) {
    return (sample.goesOn() ? "+" : "-") + sample.input().channel();
  }
}
