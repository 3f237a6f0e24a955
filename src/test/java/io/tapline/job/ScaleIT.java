package io.tapline.job;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.tapline.local.StoredSnapshot;
import io.tapline.testing.Child;
import io.tapline.testing.JobFixture;
import io.tapline.testing.Kafka;
import io.tapline.testing.Readings;
import io.tapline.testing.Results;
import java.io.IOException;
import java.nio.file.Files;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Many channels of the default model in a 2 GB heap. Prints state size and checkpoint times. */
@Tag("long")
class ScaleIT extends JobFixture {
  private static final Map<String, String> HEAP = Map.of("TAPLINE_JAVA_OPTS", "-Xmx2g");
  private static final int REPLAYED_AT_ONCE = 100_000;

  /** Enough to fill the MSE window, so that each channel's state has its full size. */
  private static final int FIRST_BLOCK = 110;

  @ParameterizedTest
  @CsvSource({"hashmap, 100000", "rocksdb, 1000000"})
  void holdsAndRestoresThem(String backend, int channels) throws IOException {
    String[] run = {
      "run", "--until-end", "job.checkpoint-interval=10s", "flink.state.backend.type=" + backend
    };
    kafka.create(input, 4);
    kafka.send(blocks(0, channels).map(json -> Kafka.keyed(input, json)));
    tapline(HEAP, run).exits(0);
    kafka.send(samples(0, channels).map(json -> Kafka.keyed(input, json)));

    // Killed after a checkpoint that was written while its channels went on changing.
    try (Child killed = tapline(HEAP, "run", "job.checkpoint-interval=1s", run[3])) {
      kafka.awaitResults(output, channels + 1L);
      killed.kill();
    }

    try (Child resumed = tapline(HEAP, "run", run[2], run[3])) {
      Results results = kafka.awaitResults(output, 4L * channels);
      System.out.println(resumed.prints(" ms)").terminate().exits(0).err());

      Results expected = new Results();
      for (int from = 0; from < channels; from += REPLAYED_AT_ONCE) {
        int to = from + REPLAYED_AT_ONCE;
        expected.addReplay(folder, Stream.concat(blocks(from, to), samples(from, to)));
      }
      results.assertSameAs(expected);
    }
    long bytes =
        StoredSnapshot.newestIn(folder.resolve("state dir"))
            .orElseThrow()
            .metadata()
            .getOperatorStates()
            .stream()
            .mapToLong(state -> state.getStateSize())
            .sum();
    long start = System.nanoTime();
    try (var lines = Files.lines(tapline(HEAP, "inspect").exits(0).outFile())) {
      assertThat(lines.count()).isEqualTo(channels);
    }
    System.out.printf(
        "%s: %d bytes a channel, inspected in %.0f s%n",
        backend, bytes / channels, (System.nanoTime() - start) / 1e9);
    assertThat(bytes / channels).isLessThan(4700);
  }

  private static Stream<String> blocks(int from, int to) {
    return IntStream.range(from, to)
        .mapToObj(channel ->
            new Random(channel)
                .ints(FIRST_BLOCK, 0, 100)
                .mapToObj(Integer::toString)
                .collect(
                    joining(",", "{\"channel\":\"c" + channel + "\",\"ts\":1,\"value\":[", "]}")));
  }

  private static Stream<String> samples(int from, int to) {
    int channels = to - from;
    return IntStream.range(0, 3 * channels)
        .mapToObj(i -> Readings.json("c" + (from + i % channels), 2, Math.floorDiv(i, channels)));
  }
}
