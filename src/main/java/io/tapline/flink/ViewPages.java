package io.tapline.flink;

import io.tapline.mse.MsePageStore;
import org.apache.flink.table.api.dataview.MapView;
import org.apache.flink.util.FlinkRuntimeException;
import org.jspecify.annotations.Nullable;

/** The pages of the channel whose row the SQL function is working on. */
record ViewPages(MapView<Integer, byte[]> view) implements MsePageStore {
  @Override
  public byte @Nullable [] get(int index) {
    try {
      return view.get(index);
    } catch (Exception e) {
      throw new FlinkRuntimeException(e);
    }
  }

  @Override
  public void put(int index, byte[] page) {
    try {
      view.put(index, page);
    } catch (Exception e) {
      throw new FlinkRuntimeException(e);
    }
  }

  @Override
  public void clear() {
    view.clear();
  }
}
