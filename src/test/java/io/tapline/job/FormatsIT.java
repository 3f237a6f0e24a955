package io.tapline.job;

import static io.tapline.format.schema.StandInRegistry.framed;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.tapline.format.schema.StandInRegistry;
import io.tapline.format.schema.Written;
import io.tapline.format.sparkplug.Payloads;
import io.tapline.local.LocalJob;
import io.tapline.testing.Child;
import io.tapline.testing.JobFixture;
import io.tapline.testing.Readings;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.Test;

/** The formats that need more than their own record: a registry, or a birth. */
class FormatsIT extends JobFixture {
  @Test
  void avroWaitsForItsRegistryAndGoesOutAsLineProtocol() throws IOException {
    try (StandInRegistry registry = new StandInRegistry()) {
      registry.put("/schemas/ids/1", "AVRO", Written.READING);
      registry.isDown = true;
      kafka.create(input, 1);
      byte[] reading = Written.avro(Written.READING, "{'channel':'p 7','ts':5000,'value':71.5}");
      kafka.send(Stream.of(1, 2).map(id -> new ProducerRecord<>(input, framed(id, reading))));
      String[] settings = {
        "input.format=avro",
        registry.setting(),
        "output={format: influx, keep: [$topic], fields: [value]}"
      };

      // It can even stop with a savepoint meanwhile.
      try (LocalJob job = start(settings)) {
        Child.until("a second try", () -> registry.requests.get() >= 2 && job.isRunning());
        job.stop();
      }
      assertThat(kafka.read(rejects)).isEmpty();
      registry.isDown = false;
      runToEnd(settings);
    }
    assertThat(kafka.read(output))
        .containsExactly("tapline,channel=p\\ 7,$topic=" + input + " n=1i,value=71.5 5000000");
    assertThat(kafka.read(rejects)).singleElement().asString().contains("unknown-schema");
  }

  @Test
  void sparkplugAliasesReachOtherPartitionsAndSurviveARescale() throws IOException {
    kafka.create(input, 3);
    List<ProducerRecord<byte[], byte[]>> backlog = new ArrayList<>(List.of(data(-1)));
    IntStream.range(0, 2000).mapToObj(this::data).forEach(backlog::add);
    backlog.add(birth(0, "first"));
    backlog.add(birth(1000, "second"));
    kafka.send(backlog.stream());
    runToEnd("input.format=sparkplug");
    kafka.send(IntStream.range(2000, 2010).mapToObj(this::data));
    runToEnd("input.format=sparkplug", "job.parallelism=2");

    List<String> results = kafka.read(output);
    assertThat(results).filteredOn(line -> line.contains("g/n/first")).hasSize(1001);
    assertThat(results).filteredOn(line -> line.contains("g/n/second")).hasSize(1011);
    assertThat(results).noneMatch(line -> line.contains("late"));
    assertThat(kafka.read(rejects)).singleElement().asString().contains("no-birth");
  }

  private ProducerRecord<byte[], byte[]> birth(int step, String metric) {
    return message(2, "NBIRTH", step, "name: '" + metric + "' alias: 1 datatype: 3 int_value: 0");
  }

  private ProducerRecord<byte[], byte[]> data(int step) {
    return message(0, "NDATA", step, "alias: 1 int_value: " + (step & 7));
  }

  private ProducerRecord<byte[], byte[]> message(
      int partition, String kind, int step, String metric) {
    return new ProducerRecord<>(
        input,
        partition,
        ("spBv1.0/g/" + kind + "/n").getBytes(UTF_8),
        Payloads.of(Readings.START + step, metric));
  }
}
