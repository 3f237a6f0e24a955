package io.tapline.flink;

import io.tapline.mse.MsePageStore;
import org.apache.flink.api.common.state.MapState;
import org.apache.flink.api.common.state.MapStateDescriptor;
import org.apache.flink.api.common.typeutils.base.IntSerializer;
import org.apache.flink.api.common.typeutils.base.array.BytePrimitiveArraySerializer;
import org.apache.flink.runtime.state.KeyedStateBackend;
import org.apache.flink.util.FlinkRuntimeException;
import org.jspecify.annotations.Nullable;

/**
 * One channel's pages in keyed state. They are written at once, while the cache holds the rest of
 * the channel back, so the two agree only after {@link ChannelStore#snapshot}.
 */
record KeyedPages(
    KeyedStateBackend<String> backend, MapState<Integer, byte[]> state, String channel)
    implements MsePageStore {
  static MapStateDescriptor<Integer, byte[]> descriptor() {
    return new MapStateDescriptor<>(
        "mse-pages", IntSerializer.INSTANCE, BytePrimitiveArraySerializer.INSTANCE);
  }

  @Override
  public byte @Nullable [] get(int index) {
    try {
      return keyed().get(index);
    } catch (Exception e) {
      throw new FlinkRuntimeException(e);
    }
  }

  @Override
  public void put(int index, byte[] page) {
    try {
      keyed().put(index, page);
    } catch (Exception e) {
      throw new FlinkRuntimeException(e);
    }
  }

  @Override
  public void clear() {
    keyed().clear();
  }

  private MapState<Integer, byte[]> keyed() {
    backend.setCurrentKey(channel);
    return state;
  }
}
