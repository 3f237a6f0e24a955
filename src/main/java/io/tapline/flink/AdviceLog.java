package io.tapline.flink;

import java.util.function.BiConsumer;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.databind.node.TextNode;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Logs channels' advice on their settings. */
final class AdviceLog implements BiConsumer<String, String> {
  private static final Logger LOG = LoggerFactory.getLogger(AdviceLog.class);

  /** One wrong setting may affect a million channels, and the first few say it all. */
  private static final int MAX_LINES = 100;

  private int lines;

  @Override
  public void accept(String channel, String advice) {
    if (lines < MAX_LINES) {
      // Quoted as JSON, so that a line break in a name cannot pass for another entry.
      LOG.warn("channel {}: {}", new TextNode(channel), advice);
      if (++lines == MAX_LINES) {
        LOG.warn("advice on further channels is left out");
      }
    }
  }
}
