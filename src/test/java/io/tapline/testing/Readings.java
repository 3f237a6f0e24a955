package io.tapline.testing;

import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Seeded samples of several channels, which take turns, as plain JSON. */
public final class Readings {
  public static final long START = 1_767_225_600_000L;

  private Readings() {}

  /** Samples in time order, with noise that makes every result depend on all before it. */
  public static Stream<String> stream(int channels, int count) {
    Random random = new Random(channels);
    return IntStream.range(0, count)
        .mapToObj(i -> {
          int channel = i % channels;
          int step = i / channels;
          double value = Math.sin(0.05 * step + channel) + 0.1 * random.nextGaussian();
          return json("c" + channel, START + 100L * step, Math.round(1e4 * value) / 1e4);
        });
  }

  public static List<String> list(int channels, int count) {
    return stream(channels, count).toList();
  }

  public static String json(String channel, long time, double value) {
    return "{\"channel\":\"" + channel + "\",\"ts\":" + time + ",\"value\":" + value + "}";
  }

  /** The channel of a sample or result that starts with a plain channel name. */
  public static String channelOf(String json) {
    int start = "{\"channel\":\"".length();
    return json.substring(start, json.indexOf('"', start));
  }
}
