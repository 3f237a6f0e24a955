package io.tapline.flink;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toList;

import io.tapline.channel.Channel;
import io.tapline.channel.ChannelLayout;
import io.tapline.channel.Control;
import io.tapline.channel.Model;
import io.tapline.config.Models;
import io.tapline.config.SettingsException;
import io.tapline.flink.runtime.KeyedValues;
import io.tapline.flink.runtime.SnapshotCopies;
import io.tapline.mse.MsePageStore;
import io.tapline.order.ChannelLimit;
import io.tapline.order.ChannelTable;
import io.tapline.order.LiveChannels;
import io.tapline.state.StateWriter;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.RunnableFuture;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.LongSupplier;
import org.apache.flink.api.common.state.ListState;
import org.apache.flink.api.common.state.ListStateDescriptor;
import org.apache.flink.api.common.state.MapState;
import org.apache.flink.api.common.state.ValueState;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.runtime.state.KeyGroupRangeAssignment;
import org.apache.flink.runtime.state.KeyedStateBackend;
import org.apache.flink.runtime.state.StateInitializationContext;
import org.jspecify.annotations.Nullable;

/**
 * The channels in keyed state, behind a write-back cache of bounded size. A cached channel costs no
 * state access until the next snapshot, which is what makes RocksDB as fast as the heap.
 */
final class ChannelStore implements ChannelTable {
  /** What the heap backend spends on a key, beyond its name and its value's bytes. */
  private static final int KEY_OVERHEAD_BYTES = 200;

  /**
   * A full cache takes in one newcomer in so many. Channels mostly report in turn, and taking in
   * each would push every one out just before it is needed again.
   */
  private static final int MISSES_PER_ADMISSION = 64;

  private static final class Entry {
    final String name;
    final Channel channel;
    long lastActive = ChannelState.RETIRED;
    boolean dirty;

    /** As of the last time it was read or written; 0 for a new channel. */
    int bytes;

    /** What the limit has counted for it. */
    long footprint;

    Entry(String name, Channel channel) {
      this.name = name;
      this.channel = channel;
    }

    boolean isNew() {
      return footprint == 0 && !dirty;
    }
  }

  private final KeyedStateBackend<String> backend;
  private final ValueState<ChannelState> state;
  private final MapState<Integer, byte[]> pageState;
  private final ListState<Long> countState;
  private final Models models;
  private final LongSupplier runningTime;
  private final int keyGroups;
  private final long cacheLimit;
  private final ChannelLimit limit;
  private final Map<String, Entry> cache = new LinkedHashMap<>();
  private final AdviceLog advice = new AdviceLog();
  private final StateWriter writer = new StateWriter();
  private final SnapshotCopies copies;
  private long cachedBytes;
  private long misses;

  /** The channel last read from state. The next miss caches it or writes it back. */
  private @Nullable Entry uncached;

  ChannelStore(
      KeyedStateBackend<String> backend,
      StateInitializationContext context,
      Models models,
      LongSupplier runningTime,
      int keyGroups,
      long cacheLimit,
      ChannelLimit limit)
      throws Exception {
    this.backend = backend;
    this.models = models;
    this.keyGroups = keyGroups;
    this.cacheLimit = cacheLimit;
    copies = new SnapshotCopies(cacheLimit / 2);
    this.limit = limit;
    this.runningTime = runningTime;
    state = context.getKeyedStateStore().getState(ChannelState.descriptor());
    pageState = context.getKeyedStateStore().getMapState(KeyedPages.descriptor());
    countState =
        context
            .getOperatorStateStore()
            .getListState(new ListStateDescriptor<>("channel-count", Types.LONG));
    if (limit.isBoundless()) {
      // Spares a scan of the disk. After a rescale only the sum of all shares is right.
      countState.get().forEach(limit::addChannels);
    } else {
      forEachSaved((name, saved) -> {
        limit.addChannels(saved.isRetired() ? 0 : 1);
        limit.addBytes(footprint(name, saved, copyOf(name, saved)));
      });
    }
  }

  @Override
  public @Nullable Channel forUpdate(String name) {
    Entry entry = entry(name);
    if (entry.lastActive == ChannelState.RETIRED) {
      if (limit.isFull()) {
        return turnAway(entry);
      }
      limit.addChannels(1);
      if (!entry.isNew() && !ChannelLayout.hasGivenResults(entry.channel)) {
        limit.endWait();
      }
    }
    entry.dirty = true;
    entry.lastActive = runningTime.getAsLong();
    return entry.channel;
  }

  /** One that has had only controls is kept as a retired one is. */
  @Override
  public @Nullable Channel forControl(String name, boolean mayBeNew) {
    Entry entry = entry(name);
    if (entry.isNew() && !(mayBeNew && limit.await())) {
      return turnAway(entry);
    }
    entry.dirty = true;
    if (entry.lastActive != ChannelState.RETIRED) {
      entry.lastActive = runningTime.getAsLong();
    }
    return entry.channel;
  }

  /** Keeps a blank one out of the cache, where it would count for nothing. */
  private @Nullable Channel turnAway(Entry entry) {
    if (entry == uncached && !entry.dirty) {
      uncached = null;
    }
    return null;
  }

  @Override
  public boolean admit(String name) {
    if (limit.isBoundless() || cache.containsKey(name)) {
      return true;
    }
    try {
      backend.setCurrentKey(name);
      ChannelState saved = state.value();
      return (saved != null && !saved.isRetired()) || forUpdate(name) != null;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /**
   * RocksDB keeps keys by key group. Written in that order, its files hardly overlap, and it need
   * not merge each channel's bytes again and again.
   */
  @Override
  public void tour(Collection<String> names, Consumer<String> visitor) {
    if (!backend.isSafeToReuseKVState() || names.size() <= cache.size()) {
      names.forEach(visitor);
      return;
    }
    Set<String> newcomers = new HashSet<>();
    for (List<String> group :
        names.stream().collect(groupingBy(this::keyGroup, TreeMap::new, toList())).values()) {
      for (String name : group) {
        Entry entry = entry(name);
        if (entry.lastActive == ChannelState.RETIRED && !limit.isBoundless()) {
          turnAway(entry);
          newcomers.add(name);
        } else {
          visitor.accept(name);
          writeThrough(entry);
        }
      }
    }
    names.stream().filter(newcomers::contains).forEach(visitor);
  }

  private int keyGroup(String name) {
    return KeyGroupRangeAssignment.assignToKeyGroup(name, keyGroups);
  }

  /** A cached one is written too, since the next snapshot would write it out of order. */
  private void writeThrough(Entry entry) {
    int before = entry.bytes;
    write(entry);
    cachedBytes += entry == uncached ? 0 : entry.bytes - before;
  }

  /** Brings the keyed state up to date. */
  void snapshot() throws Exception {
    settleUncached();
    cache.values().forEach(this::writeThrough);
    countState.update(List.of(limit.channels()));
  }

  /** Takes what is left of that snapshot, which goes on in the background. */
  void follow(RunnableFuture<?> snapshot) {
    if (!backend.isSafeToReuseKVState()) {
      copies.follow(snapshot);
    }
  }

  /** Gives a copy of each channel as it was last written. */
  void forEach(BiConsumer<String, Channel> channels) throws Exception {
    forEachSaved((name, saved) -> channels.accept(name, copyOf(name, saved)));
  }

  private Channel copyOf(String name, ChannelState saved) {
    return saved.restore(overrides -> modelOf(name, overrides), MsePageStore.inMemory());
  }

  private Model modelOf(String name, Map<String, String> overrides) {
    try {
      return models.forChannel(name, overrides, Set.of());
    } catch (SettingsException e) {
      advice.accept(
          name,
          "what set controls gave it does not go with the present settings, and is not used: "
              + e.getMessage());
      return models.forChannel(name);
    }
  }

  /** Resets each channel not active since that running time, and then gives it to be seen off. */
  void retireSilentSince(long time, BiConsumer<String, Channel> retired) throws Exception {
    snapshot();
    List<String> silent = new ArrayList<>();
    forEachSaved((name, saved) -> {
      if (!saved.isRetired() && saved.lastActive() < time) {
        silent.add(name);
      }
    });
    for (String name : silent) {
      uncache(name);
      Entry entry = read(name);
      entry.channel.control(Control.Action.RESET);
      entry.lastActive = ChannelState.RETIRED;
      entry.dirty = true;
      write(entry);
      limit.addChannels(-1);
      retired.accept(name, entry.channel);
    }
  }

  private void forEachSaved(BiConsumer<String, ChannelState> channels) throws Exception {
    KeyedValues.forEach(backend, ChannelState.descriptor(), channels::accept);
  }

  /** The heap that a channel's state may take once its MSE window and seasons are full. */
  private long footprint(String name, ChannelState saved, Channel channel) {
    return KEY_OVERHEAD_BYTES
        + 2L * name.length()
        + (saved.isRetired() ? saved.length() : limit.fullSize(channel, saved.length()));
  }

  private Entry entry(String name) {
    Entry cached = cache.get(name);
    if (cached != null) {
      return cached;
    }
    if (uncached == null || !uncached.name.equals(name)) {
      settleUncached();
      uncached = read(name);
    }
    return uncached;
  }

  private void settleUncached() {
    Entry entry = uncached;
    if (entry == null) {
      return;
    }
    uncached = null;
    // Writing it out also tells its size.
    write(entry);
    if (cachedBytes < cacheLimit || ++misses % MISSES_PER_ADMISSION == 0) {
      while (cachedBytes >= cacheLimit) {
        uncache(cache.keySet().iterator().next());
      }
      cache.put(entry.name, entry);
      cachedBytes += entry.bytes;
    }
  }

  private void uncache(String name) {
    Entry entry = cache.remove(name);
    if (entry != null) {
      cachedBytes -= entry.bytes;
      write(entry);
    }
  }

  private Entry read(String name) {
    try {
      backend.setCurrentKey(name);
      ChannelState saved = state.value();
      MsePageStore pages = new KeyedPages(backend, pageState, name);
      if (saved == null) {
        return new Entry(name, ChannelLayout.blank(models.forChannel(name), pages));
      }
      copies.add(saved.length());
      Entry entry = new Entry(name, saved.restore(overrides -> modelOf(name, overrides), pages));
      entry.lastActive = saved.lastActive();
      entry.footprint = footprint(name, saved, entry.channel);
      return entry;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private void write(Entry entry) {
    if (!entry.dirty) {
      return;
    }
    try {
      backend.setCurrentKey(entry.name);
      // A backend that keeps no objects would have to read what is about to be replaced.
      ChannelState kept = backend.isSafeToReuseKVState() ? null : state.value();
      ChannelState saved = kept == null ? new ChannelState() : kept;
      saved.overwrite(entry.channel, entry.lastActive, writer);
      state.update(saved);
      entry.bytes = saved.length() + LiveChannels.OVERHEAD_BYTES;
      long footprint = footprint(entry.name, saved, entry.channel);
      limit.addBytes(footprint - entry.footprint);
      entry.footprint = footprint;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    entry.dirty = false;
  }
}
