package io.tapline.order;

import io.tapline.channel.Model;
import java.util.Map;
import java.util.Set;

/** Each channel's model. */
public interface ModelTable {
  /** The model that the settings give a channel. */
  Model forChannel(String name);

  /**
   * That model with what set controls have given the channel over it.
   *
   * @param fresh the keys that must apply; the others may be left from another rule
   * @throws IllegalArgumentException naming the key at fault
   */
  Model forChannel(String name, Map<String, String> overrides, Set<String> fresh);
}
