package io.tapline.flink;

import java.util.function.BiConsumer;
import java.util.regex.Pattern;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Logs channels' advice on their settings. */
public final class AdviceLog implements BiConsumer<String, String> {
  private static final Logger LOG = LoggerFactory.getLogger(AdviceLog.class);

  /** One wrong setting may affect a million channels, and the first few say it all. */
  private static final int MAX_LINES = 100;

  private static final Pattern UNSAFE = Pattern.compile("[\"\\\\\\p{Cc}\\p{Zl}\\p{Zp}]");

  private int lines;

  @Override
  public void accept(String channel, String advice) {
    if (lines < MAX_LINES) {
      LOG.warn("channel \"{}\": {}", escape(channel), advice);
      if (++lines == MAX_LINES) {
        LOG.warn("advice on further channels is left out");
      }
    }
  }

  /** Logs what a decoder has to say, which may quote a record. */
  public static void ofInput(String advice) {
    LOG.warn(escape(advice));
  }

  /** As JSON would, so that a line break in a name cannot pass for another entry. */
  private static String escape(String name) {
    return UNSAFE
        .matcher(name)
        .replaceAll(found -> "\\\\u%04x".formatted((int) found.group().charAt(0)));
  }
}
