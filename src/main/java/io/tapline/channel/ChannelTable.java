package io.tapline.channel;

import org.jspecify.annotations.Nullable;

/** Channels by name. */
public interface ChannelTable {
  /**
   * The channel of that name, which may be changed until the next call. Null if it is new and the
   * {@link ChannelLimit} has no room for it.
   */
  @Nullable Channel forUpdate(String name);
}
