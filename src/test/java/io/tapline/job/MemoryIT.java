package io.tapline.job;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.tapline.testing.Child;
import io.tapline.testing.JobFixture;
import io.tapline.testing.Kafka;
import io.tapline.testing.Readings;
import io.tapline.testing.Results;
import java.io.IOException;
import java.nio.file.Files;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Input that would fill a small heap, through the launcher with no setting for it. */
@Tag("slow")
class MemoryIT extends JobFixture {
  private static final List<String> REAL = Readings.list(20, 6000);
  private static final Map<String, Object> PACKED =
      Map.of("compression.type", "zstd", "max.request.size", 1 << 30, "buffer.memory", 1 << 30);

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void aFloodOfNamesLeavesTheRealChannelsExact(boolean keyed) {
    int flood = 300_000;
    kafka.create(input, 4);
    kafka.send(
        IntStream.range(0, flood)
            .boxed()
            .flatMap(i -> {
              String junk = Readings.json("order-" + i, Readings.START + i, 1);
              return i % 50 == 0 ? Stream.of(REAL.get(i / 50), junk) : Stream.of(junk);
            })
            .map(json ->
                keyed
                    ? Kafka.keyed(input, json)
                    : Kafka.unkeyed(input, json.hashCode() & 3, json)));

    run(400, "job.parallelism=2").exits(0).prints("rejecting new channels");

    List<String> results = kafka.read(output);
    Results real = new Results();
    results.stream().filter(json -> !json.contains("order-")).forEach(real);
    real.assertSameAs(replay(REAL));
    assertThat(kafka.read(rejects))
        .hasSize(flood + REAL.size() - results.size())
        .allMatch(reject -> reject.contains("too-many-channels"));
  }

  @Test
  void oneRecordOfVeryManyFieldsEndsNeitherTheJobNorItsRestart() {
    String fields =
        IntStream.range(0, 99_000)
            .mapToObj(i -> "\"" + Integer.toString(i, 36) + "\":1")
            .collect(Collectors.joining(","));
    kafka.create(input, 1);
    kafka.send(input, REAL.subList(0, 3000));
    kafka.send(
        Stream.of(
            Kafka.unkeyed(input, 0, "{\"name\":\"m\",\"tags\":{},\"fields\":{" + fields + "}}")));
    run(256).exits(0);
    kafka.send(input, REAL.subList(3000, 6000));

    run(256).exits(0);

    assertThat(kafka.read(output).size() + kafka.read(rejects).size()).isEqualTo(99_000 + 6000);
    assertThat(kafka.read(output))
        .filteredOn(json -> json.startsWith("{\"channel\":\"c"))
        .hasSize(6000);
  }

  @ParameterizedTest
  @ValueSource(strings = {"hashmap", "rocksdb"})
  void aLimitThatIsSetHoldsAcrossARescaleAndNeverRefusesAChannelThatExists(String type)
      throws IOException {
    String backend = "flink.state.backend.type=" + type;
    kafka.create(input, 1);
    kafka.send(input, REAL.subList(0, 8));
    runToEnd(backend, "job.parallelism=3");
    kafka.send(input, REAL.subList(8, 200));
    runToEnd(backend, "job.max-channels=12");
    kafka.send(input, REAL.subList(200, 400));
    runToEnd(backend, "job.max-channels=2", "job.parallelism=2");

    kafka.results(output).assertSameAs(replay(REAL.subList(0, 400), "job.max-channels=12"));
    assertThat(kafka.read(rejects)).hasSize(8 * 20);
  }

  @Test
  void readsAnUnkeyedBacklogOfManyPartitionsThatIsLargerThanTheHeap() {
    List<String> records = Readings.list(20, 400_000);
    String padding = ",\"note\":\"" + "x".repeat(900) + "\"}";
    Random random = new Random(1);
    kafka.create(input, 200);
    kafka.send(
        records.stream()
            .map(json -> Kafka.unkeyed(input, random.nextInt(200), json.replace("}", padding))));

    run(300).exits(0);

    kafka.results(output).assertSameAs(replay(records));
  }

  @Test
  void readsLargeRecordsThatPackSmall() {
    List<String> records = REAL.subList(0, 700);
    kafka.create(input, 4);
    kafka.send(records.stream().map(json -> padded(json, 900_000)), PACKED);

    run(256).exits(0);

    kafka.results(output).assertSameAs(replay(records));
  }

  @Test
  void rejectsARecordThatUnpacksToMoreThanTheHeap() {
    kafka.create(input, 2);
    kafka.send(input, REAL.subList(0, 3000));
    kafka.send(Stream.of(padded(REAL.get(0), 300_000_000)), PACKED);
    kafka.send(Stream.of(padded(REAL.get(0), 10_000_000)), PACKED);
    kafka.send(input, REAL.subList(3000, 6000));

    run(256).exits(0);

    kafka.results(output).assertSameAs(replay(REAL));
    assertThat(kafka.read(rejects)).hasSize(2).allMatch(reject -> reject.contains("too-large"));
  }

  @Test
  void stopsRatherThanLoseRecordsThatArePackedBehindSuchARecord() {
    kafka.create(input, 1);
    Map<String, Object> oneBatch = new HashMap<>(PACKED);
    oneBatch.putAll(Map.of("batch.size", 400_000_000, "linger.ms", 60_000));
    kafka.send(
        Stream.of(padded(REAL.get(0), 0), padded(REAL.get(1), 300_000_000), padded(REAL.get(2), 0)),
        oneBatch);
    kafka.send(input, REAL.subList(3, 10));

    run(256).exits(1).prints("offset 1 of " + input + "-0").prints("job.accept-loss");
    run(256, "job.accept-loss=true").exits(0);

    assertThat(kafka.read(output)).hasSize(8);
    assertThat(kafka.read(rejects)).hasSize(2);
  }

  @Test
  void replayRefusesAFloodTooAndKeepsRunningOutOfMemoryFromItsResults() throws IOException {
    String file =
        Files.write(folder.resolve("flood.jsonl"), Readings.list(30_000, 30_000)).toString();
    Map<String, String> small = Map.of("TAPLINE_JAVA_OPTS", "-Xmx48m");

    Child bounded = tapline(small, "replay", file).exits(0).prints("too-many-channels");
    Child unbounded = tapline(small, "replay", file, "job.max-channels=30000").exits(1);

    assertThat(unbounded.err()).contains("tapline: out of memory");
    assertThat((bounded.out() + unbounded.out()).lines())
        .isNotEmpty()
        .allMatch(line -> line.matches("\\{.*}"));
  }

  private ProducerRecord<byte[], byte[]> padded(String json, int spaces) {
    byte[] start = json.getBytes(UTF_8);
    byte[] value = Arrays.copyOf(start, start.length + spaces);
    Arrays.fill(value, start.length, value.length, (byte) ' ');
    return new ProducerRecord<>(input, Readings.channelOf(json).getBytes(UTF_8), value);
  }

  private Child run(int heapMegabytes, String... settings) {
    return tapline(
        Map.of("TAPLINE_JAVA_OPTS", "-Xmx" + heapMegabytes + "m"),
        Stream.concat(
                Stream.of("run", "--until-end", "job.checkpoint-interval=1s"), Stream.of(settings))
            .toArray(String[]::new));
  }
}
