package io.tapline.channel;

import java.util.Map;

/** What an input gives. */
public sealed interface Output permits Result, BlockResult, Forecast, Alarm, GroupResult, Reject {
  /** The tags of its input's {@link Origin}. */
  default Map<String, String> tags() {
    return Map.of();
  }
}
