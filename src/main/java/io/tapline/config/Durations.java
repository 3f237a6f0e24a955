package io.tapline.config;

import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Lengths of time, as settings and controls write them. */
public final class Durations {
  /** For a message. */
  public static final String WANTED = "a time with its unit, such as 500ms, 10s, 5m, 2h or 30d";

  private static final Pattern DURATION =
      Pattern.compile("(\\d{1,9}(?:\\.\\d+)?) ?(ms|s|m|min|h|d)");
  private static final Map<String, Long> MILLIS =
      Map.of("ms", 1L, "s", 1000L, "m", 60_000L, "min", 60_000L, "h", 3_600_000L, "d", 86_400_000L);

  private Durations() {}

  public static Optional<Duration> parse(String text) {
    Matcher match = DURATION.matcher(text);
    if (!match.matches()) {
      return Optional.empty();
    }
    long unit = MILLIS.getOrDefault(match.group(2), 1L);
    return Optional.of(Duration.ofMillis(Math.round(Double.parseDouble(match.group(1)) * unit)));
  }
}
