package io.tapline.job;

import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.tapline.local.LocalJob;
import io.tapline.testing.Child;
import io.tapline.testing.JobFixture;
import io.tapline.testing.Readings;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.NewTopic;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Faults that no restart can cure end the job with their cause. */
class IncurableIT extends JobFixture {
  private static final List<String> RECORDS = Readings.list(10, 1000);

  @BeforeEach
  void sendSamples() {
    kafka.send(input, RECORDS);
  }

  @Test
  void aTransactionTimeoutAboveTheBrokersLimit() {
    assertRefusal("kafka.properties.transaction.timeout.ms=3600000")
        .contains("transaction.max.timeout.ms", "3600000");
  }

  @ParameterizedTest
  @CsvSource({"hashmap, rocksdb", "rocksdb, hashmap"})
  void aChangeOfBackendAfterACrash(String before, String after) throws IOException {
    try (LocalJob job = start("flink.state.backend.type=" + before)) {
      kafka.awaitResults(output, RECORDS.size());
    }

    assertRefusal("flink.state.backend.type=" + after)
        .contains("state.backend.type: " + before, "savepoint");

    runToEnd("flink.state.backend.type=" + before);
    runToEnd("flink.state.backend.type=" + after);
    kafka.results(output).assertSameAs(replay(RECORDS));
  }

  @ParameterizedTest
  @CsvSource({"residuals, compact", "rejects, 'compact,delete'", "commits, delete"})
  void aTopicThatWouldLoseWhatTheJobNeeds(String topic, String policy) {
    kafka.create(
        new NewTopic(name + "-" + topic, 1, (short) 1).configs(Map.of("cleanup.policy", policy)));

    assertRefusal().contains(name + "-" + topic, "cleanup.policy=" + policy);
  }

  @Test
  void aBrokerOlderThanKafka3() {
    gate.seemOld(true);
    try {
      assertRefusal("kafka.servers=" + gate.address()).contains("Kafka 3.0 or newer");
    } finally {
      gate.seemOld(false);
    }
  }

  /** Freeing space does cure this one, so the job says so and keeps trying. */
  @Test
  void aFullDisk() throws IOException {
    assumeTrue(Files.isExecutable(Path.of("/usr/bin/unshare")), "this is not Linux");
    Path disk = Files.createDirectory(folder.resolve("disk"));
    List<String> command =
        new ArrayList<>(
            List.of(
                "unshare",
                "--map-root-user",
                "--mount",
                "sh",
                "-c",
                "mount -t tmpfs -o size=256k tmpfs \"$0\" && exec \"$@\"",
                disk.toString()));
    assumeTrue(
        new ProcessBuilder(Stream.concat(command.stream(), Stream.of("true")).toList())
                .start()
                .onExit()
                .join()
                .exitValue()
            == 0,
        "this user may not mount a small disk");
    kafka.send(input, Readings.list(500, 500));
    command.addAll(List.of(Child.RELEASE.resolve("tapline").toString(), "run"));
    assignments("job.state-dir=" + disk, "flink.io.tmp.dirs=" + folder)
        .forEach(assignment -> command.add("--set=" + assignment));

    try (Child run = new Child(folder, Map.of(), command)) {
      run.prints("the disk that holds " + disk.resolve(name) + " is full");
    }
  }
}
