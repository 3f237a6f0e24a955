package io.tapline.mse;

import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Keeps the pages of one channel's long MSE window. The channel itself holds only the page in use,
 * so that reading and writing it costs the same whatever the window. No page's bytes are changed
 * once they are put.
 */
public interface MsePageStore {
  /** Null if none was put. */
  byte @Nullable [] get(int index);

  void put(int index, byte[] page);

  void clear();

  /** Pages for a channel that has no state backend. */
  static MsePageStore inMemory() {
    Map<Integer, byte[]> pages = new HashMap<>();
    return new MsePageStore() {
      @Override
      public byte @Nullable [] get(int index) {
        return pages.get(index);
      }

      @Override
      public void put(int index, byte[] page) {
        pages.put(index, page);
      }

      @Override
      public void clear() {
        pages.clear();
      }
    };
  }
}
