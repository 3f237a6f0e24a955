package io.tapline.order;

import io.tapline.channel.Channel;
import java.util.Collection;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Channels by name. */
public interface ChannelTable {
  /**
   * The channel of that name, which may be changed until the next call. Null if it is new and the
   * {@link ChannelLimit} has no room for it.
   */
  @Nullable Channel forUpdate(String name);

  /**
   * As {@link #forUpdate}, but a new one does not count as a channel until it has a sample.
   *
   * @param mayBeNew false for null in place of a new one
   */
  @Nullable Channel forControl(String name, boolean mayBeNew);

  /**
   * Keeps a place for a channel whose input has to wait, so that channels are let in as they
   * arrive. False if it is new and there is no room.
   */
  boolean admit(String name);

  /**
   * Gives each name to a visitor, in whichever order fetches their channels best. New channels that
   * compete for room keep their order.
   */
  default void tour(Collection<String> names, Consumer<String> visitor) {
    names.forEach(visitor);
  }
}
