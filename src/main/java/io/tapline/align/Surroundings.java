package io.tapline.align;

import io.tapline.channel.Input;
import io.tapline.config.Groups;
import io.tapline.config.Groups.Membership;
import io.tapline.config.Joins;
import io.tapline.config.Joins.Join;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.Consumer;

/** What all meetings of one {@link Aligner} share: settings, memory and the way out. */
public final class Surroundings {
  /** Bounds the memory that a flood of names can take. */
  private static final int MAX_REMEMBERED = 1 << 16;

  private final Groups groups;
  private final Joins joins;
  private final long maxBytes;
  private final Consumer<Input> out;
  private final BiConsumer<String, String> advice;
  private final Map<String, Optional<Join>> joinsByChannel = new HashMap<>();
  private long bytes;

  /**
   * Gathers them.
   *
   * @param maxBytes the heap for what meetings know; past it they take no new channels
   * @param out takes samples with their x, rejects, and groups' results and alarms
   * @param advice takes a channel's name and which setting to change
   */
  public Surroundings(
      Groups groups,
      Joins joins,
      long maxBytes,
      Consumer<Input> out,
      BiConsumer<String, String> advice) {
    this.groups = groups;
    this.joins = joins;
    this.maxBytes = maxBytes;
    this.out = out;
    this.advice = advice;
  }

  /** How much of the memory is used, from 0 to about 1. */
  public double usage() {
    return (double) bytes / maxBytes;
  }

  Optional<Membership> groupOf(String channel) {
    return groups.of(channel);
  }

  Optional<Join> joinOf(String channel) {
    if (joinsByChannel.size() == MAX_REMEMBERED) {
      joinsByChannel.clear();
    }
    return joinsByChannel.computeIfAbsent(channel, joins::of);
  }

  boolean isSource(String channel) {
    return !joins.junctionsOfSource(channel).isEmpty();
  }

  boolean hasRoom() {
    return bytes < maxBytes;
  }

  void addBytes(long count) {
    bytes += count;
  }

  void give(Input input) {
    out.accept(input);
  }

  void advise(String channel, String text) {
    advice.accept(channel, text);
  }
}
