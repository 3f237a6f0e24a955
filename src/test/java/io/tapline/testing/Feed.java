package io.tapline.testing;

import io.tapline.channel.Channel;
import io.tapline.channel.Model;
import io.tapline.channel.Result;
import io.tapline.channel.Sample;
import io.tapline.config.Models;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/** Runs samples through a channel, for tests of what it learns. */
public final class Feed {
  public static final long HOUR = 3_600_000;
  public static final long DAY = 24 * HOUR;

  /** Midnight in UTC on Monday, 5 January 2026. */
  public static final long MONDAY = 1_767_571_200_000L;

  private Feed() {}

  public static Model model(String settings) {
    return Models.parse(settings).forChannel("");
  }

  public static List<Sample> samples(int count, IntFunction<Sample> sampleAt) {
    return IntStream.range(0, count).mapToObj(sampleAt).toList();
  }

  public static List<Result> run(String settings, List<Sample> samples) {
    return run(new Channel(model(settings)), samples);
  }

  public static List<Result> run(Channel channel, List<Sample> samples) {
    return samples.stream().map(sample -> (Result) channel.process(sample)).toList();
  }

  public static double mse(List<Result> results, int from, int to) {
    return results.subList(from, to).stream()
        .mapToDouble(result -> result.residual() * result.residual())
        .average()
        .orElseThrow();
  }

  /** The share of values within their ranges. */
  public static double coverage(List<Result> results) {
    return results.stream()
        .mapToInt(one -> one.lower() <= one.value() && one.value() <= one.upper() ? 1 : 0)
        .average()
        .orElseThrow();
  }

  /** A load with sharp edges: 100 by day, 40 at noon and 0 by night. */
  public static double shift(long time) {
    long hour = Math.floorMod(time, DAY) / HOUR;
    return hour < 7 || hour >= 19 ? 0 : hour == 12 ? 40 : 100;
  }
}
