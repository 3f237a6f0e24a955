package io.tapline.testing;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.PrintWriter;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** Each channel's results in order, as hashes of their text so that millions fit. */
public final class Results implements Consumer<String> {
  private final Map<String, List<Integer>> byChannel = new TreeMap<>();
  private long count;

  /** What {@code tapline replay} gives for these records. */
  public static Results ofReplay(Path folder, Stream<String> records, String... settings) {
    Results results = new Results();
    results.addReplay(folder, records, settings);
    return results;
  }

  /** Adds what one more {@code tapline replay} gives. */
  public void addReplay(Path folder, Stream<String> records, String... settings) {
    try {
      Path file = Files.createTempFile(folder, "samples", ".jsonl");
      try (var writer = new PrintWriter(Files.newBufferedWriter(file))) {
        records.forEach(writer::println);
      }
      List<String> arguments = new ArrayList<>(List.of("replay", file.toString()));
      Arrays.stream(settings).forEach(setting -> arguments.add("--set=" + setting));
      try (Child replay = Child.tapline(folder, Map.of(), arguments).exits(0);
          Stream<String> lines = Files.lines(replay.outFile())) {
        lines.forEach(this);
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  public void accept(String result) {
    byChannel
        .computeIfAbsent(Readings.channelOf(result), name -> new ArrayList<>())
        .add(result.hashCode());
    count++;
  }

  public long count() {
    return count;
  }

  /** Fails at the first result that is missing, doubled, out of order or different. */
  public void assertSameAs(Results expected) {
    assertThat(expected.count).as("results expected").isPositive();
    assertThat(byChannel.keySet()).isEqualTo(expected.byChannel.keySet());
    expected.byChannel.forEach((channel, wanted) -> {
      List<Integer> found = byChannel.get(channel);
      assertThat(Arrays.mismatch(found.toArray(), wanted.toArray()))
          .as(
              "index of the first wrong result of %s, which has %d of %d",
              channel, found.size(), wanted.size())
          .isEqualTo(-1);
    });
  }
}
