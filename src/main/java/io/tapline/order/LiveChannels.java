package io.tapline.order;

import io.tapline.channel.Channel;
import io.tapline.channel.ChannelLayout;
import io.tapline.state.StateWriter;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Channels that are objects in memory for all of their life. */
public final class LiveChannels implements ChannelTable {
  /** A live channel's objects and scratch arrays, beyond the bytes that it saves. */
  public static final int OVERHEAD_BYTES = 2000;

  private final Map<String, Channel> byName = new LinkedHashMap<>();

  /** Those that have had only controls. */
  private final Map<String, Channel> awaited = new HashMap<>();

  private final ModelTable models;
  private final ChannelLimit limit;
  private final StateWriter scale = new StateWriter();

  /** A channel's size is known once it has had its first input, so the next newcomer counts it. */
  private @Nullable Channel unweighed;

  /** Starts with none. */
  public LiveChannels(ModelTable models, ChannelLimit limit) {
    this.models = models;
    this.limit = limit;
  }

  @Override
  public @Nullable Channel forUpdate(String name) {
    Channel channel = byName.get(name);
    return channel == null ? create(name) : channel;
  }

  @Override
  public @Nullable Channel forControl(String name, boolean mayBeNew) {
    Channel channel = byName.getOrDefault(name, awaited.get(name));
    if (channel == null && mayBeNew && limit.await()) {
      channel = blank(name);
      awaited.put(name, channel);
    }
    return channel;
  }

  @Override
  public boolean admit(String name) {
    return forUpdate(name) != null;
  }

  /** The channels, in order of first appearance. */
  public Map<String, Channel> byName() {
    return Collections.unmodifiableMap(byName);
  }

  private @Nullable Channel create(String name) {
    if (unweighed != null) {
      int length = ChannelLayout.write(unweighed, scale).take().length;
      limit.addBytes(limit.fullSize(unweighed, length));
      unweighed = null;
    }
    if (limit.isFull()) {
      return null;
    }
    Channel channel = awaited.remove(name);
    if (channel == null) {
      channel = blank(name);
    } else {
      limit.endWait();
    }
    byName.put(name, channel);
    limit.addChannels(1);
    unweighed = channel;
    return channel;
  }

  private Channel blank(String name) {
    limit.addBytes(OVERHEAD_BYTES + 2L * name.length());
    return new Channel(models.forChannel(name));
  }
}
