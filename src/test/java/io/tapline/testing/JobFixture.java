package io.tapline.testing;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import io.tapline.config.Settings;
import io.tapline.config.TaplineException;
import io.tapline.local.LocalBroker;
import io.tapline.local.LocalJob;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.assertj.core.api.AbstractStringAssert;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.io.TempDir;

/** Gives a test class a real broker, and each of its tests a job with topics of its own. */
public abstract class JobFixture {
  private static final AtomicInteger JOBS = new AtomicInteger();

  private static LocalBroker broker;
  protected static Kafka kafka;

  /** A second way to the broker, for a job whose {@code kafka.servers} is its address. */
  protected static CommitGate gate;

  @TempDir protected Path folder;
  protected final String name = "job" + JOBS.incrementAndGet();
  protected final String input = name + "-samples";
  protected final String output = name + "-residuals";
  protected final String rejects = name + "-rejects";

  @BeforeAll
  static void startBroker(@TempDir Path data) throws IOException {
    int direct = Child.freePort();
    int gated = Child.freePort();
    int controller = Child.freePort();
    gate = new CommitGate(gated);
    broker =
        LocalBroker.start(
            direct,
            data,
            4,
            Map.of(
                "controller.quorum.voters",
                "1@127.0.0.1:" + controller,
                "listeners",
                "CLIENT://127.0.0.1:%d,GATED://127.0.0.1:%d,CONTROLLER://127.0.0.1:%d"
                    .formatted(direct, gated, controller),
                "advertised.listeners",
                "CLIENT://127.0.0.1:%d,GATED://%s".formatted(direct, gate.address()),
                "listener.security.protocol.map",
                "CLIENT:PLAINTEXT,GATED:PLAINTEXT,CONTROLLER:PLAINTEXT"));
    kafka = new Kafka(broker.address());
  }

  @AfterAll
  static void stopBroker() throws IOException {
    gate.close();
    kafka.close();
    broker.close();
  }

  /** This test's job, under further settings. */
  protected List<String> assignments(String... more) {
    return Stream.concat(
            Stream.of(
                "job.name=" + name,
                "job.state-dir=" + folder.resolve("state dir"),
                "job.checkpoint-interval=300ms",
                "kafka.servers=" + kafka.servers(),
                "kafka.input=" + input,
                "kafka.output=" + output,
                "kafka.rejects=" + rejects),
            Stream.of(more))
        .toList();
  }

  /** Starts the job in this process. */
  protected LocalJob start(String... more) throws IOException {
    return LocalJob.start(Settings.load(null, assignments(more)), false);
  }

  /** Starts the job in this process, as {@code --fresh} does. */
  protected LocalJob startFresh(String... more) throws IOException {
    return LocalJob.start(Settings.load(null, assignments(more)), true);
  }

  /** Requires the job to stop for good, and gives its words. */
  protected AbstractStringAssert<?> assertRefusal(String... more) {
    return assertThat(catchThrowableOfType(TaplineException.class, () -> runToEnd(more)))
        .as("the job's refusal")
        .isNotNull()
        .message();
  }

  /** Runs the job in this process to the input's end, and returns its savepoint. */
  protected Path runToEnd(String... more) throws IOException {
    try (LocalJob job = start(more)) {
      return stopAtEnd(job);
    }
  }

  protected static Path stopAtEnd(LocalJob job) {
    Child.until(
        "the input's end",
        () -> {
          job.check();
          return job.hasReachedEnd() && job.isRunning();
        });
    return job.stop();
  }

  /** Starts a command with this test's settings. Words with "=" are further settings. */
  protected Child tapline(String... words) {
    return tapline(Map.of(), words);
  }

  protected Child tapline(Map<String, String> environment, String... words) {
    List<String> arguments =
        new ArrayList<>(Stream.of(words).filter(word -> !word.contains("=")).toList());
    assignments(Stream.of(words).filter(word -> word.contains("=")).toArray(String[]::new))
        .forEach(assignment -> arguments.add("--set=" + assignment));
    return Child.tapline(folder, environment, arguments);
  }

  protected Results replay(List<String> records, String... settings) {
    return Results.ofReplay(folder, records.stream(), settings);
  }
}
