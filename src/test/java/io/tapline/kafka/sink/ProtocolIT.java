package io.tapline.kafka.sink;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tapline.config.Settings;
import io.tapline.kafka.commit.Broker;
import io.tapline.kafka.commit.Ledger;
import io.tapline.kafka.commit.Recovery;
import io.tapline.kafka.commit.Subtask;
import io.tapline.kafka.commit.Writer;
import io.tapline.local.LocalBroker;
import io.tapline.testing.BrokerFiles;
import io.tapline.testing.Child;
import io.tapline.testing.Kafka;
import java.io.IOException;
import java.lang.reflect.Proxy;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.apache.flink.runtime.execution.SuppressRestartsException;
import org.apache.flink.util.IOUtils;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.KafkaException;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The commit protocol on a real broker, at moments that a whole job cannot be stopped at. */
class ProtocolIT {
  @TempDir Path folder;
  private final int port = Child.freePort();
  private final List<AutoCloseable> clients = new ArrayList<>();
  private LocalBroker server;
  private Kafka kafka;
  private long checkpointId;

  @BeforeEach
  void startBroker() throws IOException {
    server = LocalBroker.start(port, folder, 1, Map.of());
    kafka = new Kafka(server.address());
  }

  @AfterEach
  void stopBroker() {
    IOUtils.closeAllQuietly(clients);
    clients.clear();
    kafka.close();
    server.close();
  }

  @Test
  void refusesASavepointThatAFailoverHasLeftBehind() {
    Writer first = begin();
    List<Ledger> checkpoint = commit(first, 1, 3);
    List<Ledger> savepoint = seal(first, 4, 9);
    List<Ledger> newest = commit(resume(checkpoint), 4, 5);

    assertThatThrownBy(() -> resume(savepoint)).hasStackTraceContaining("job.accept-repeats");

    commit(resume(newest), 6, 11);
    assertOutputIsUpTo(11);
  }

  @Test
  void anAttemptThatStallsAnywhereInItsRecoveryAddsNothing() {
    List<Ledger> state = commit(begin(), 1, 1);
    int written = 1;
    for (int stallAt = 0; ; stallAt++) {
      List<Ledger> crashed = seal(resume(state), written + 1, written + 3);
      List<List<Ledger>> successor = new ArrayList<>();
      int from = written + 4;
      Runnable overtake = () -> successor.add(commit(resume(crashed), from, from + 1));
      try {
        seal(resume(crashed, stalling(stallAt, overtake)), from, from + 1);
      } catch (KafkaException | SuppressRestartsException e) {
        // Flink no longer listens to this attempt.
      }
      if (successor.isEmpty()) {
        assertThat(stallAt).as("steps of a recovery").isGreaterThan(5);
        state = crashed;
        written += 3;
        break;
      }
      state = successor.get(0);
      written += 5;
    }
    commit(resume(state), written + 1, written + 1);
    assertOutputIsUpTo(written + 1);
  }

  @Test
  void ofTwoJobsFromOneSavepointOnlyOneCommits() {
    List<Ledger> savepoint = commit(begin(), 1, 3);
    Writer one = resume(savepoint);
    Writer other = resume(savepoint);

    commit(other, 4, 5);

    assertThatThrownBy(() -> commit(one, 4, 5)).isInstanceOf(KafkaException.class);
    assertThatThrownBy(() -> resume(savepoint)).hasStackTraceContaining("job.accept-repeats");
    assertOutputIsUpTo(5);
  }

  @ParameterizedTest
  @CsvSource({"1, will never end", "2, has lost records", "4, has lost records"})
  void stopsAtALogThatHasLostItsTailAndThenGoesOnExactly(int batches, String words)
      throws IOException {
    Writer writer = begin();
    commit(writer, 1, 3);
    List<Ledger> checkpoint = commit(writer, 4, 5);
    Child.until("both commits", () -> kafka.size("tapline-commits") == 4);
    stopBroker();
    BrokerFiles.loseTail(folder, "tapline-commits-0", batches);
    startBroker();

    assertThatThrownBy(() -> resume(checkpoint))
        .isInstanceOf(SuppressRestartsException.class)
        .hasStackTraceContaining(words);

    if (words.equals("will never end")) {
      kafka.delete("tapline-commits");
    }
    commit(
        kept(recovery(UnaryOperator.identity(), "job.accept-loss=true").resume(checkpoint)), 6, 7);
    assertOutputIsUpTo(7);
  }

  /** A broker that does something else before one of its steps. */
  private static UnaryOperator<Broker> stalling(int step, Runnable meanwhile) {
    AtomicInteger steps = new AtomicInteger();
    return real ->
        (Broker)
            Proxy.newProxyInstance(
                Broker.class.getClassLoader(),
                new Class<?>[] {Broker.class},
                (proxy, method, arguments) -> {
                  if (steps.getAndIncrement() == step) {
                    meanwhile.run();
                  }
                  return method.invoke(real, arguments);
                });
  }

  private Writer begin() {
    return kept(recovery(UnaryOperator.identity()).begin(false));
  }

  private Writer resume(List<Ledger> state) {
    return resume(state, UnaryOperator.identity());
  }

  private Writer resume(List<Ledger> state, UnaryOperator<Broker> wrapper) {
    return kept(recovery(wrapper).resume(state));
  }

  private Recovery recovery(UnaryOperator<Broker> wrapper, String... more) {
    List<String> assignments = new ArrayList<>(List.of(more));
    assignments.add("kafka.servers=" + kafka.servers());
    assignments.add("kafka.properties.retry.backoff.ms=5");
    Settings settings = Settings.load(null, assignments);
    Broker broker =
        kept(new KafkaBroker(kafka.admin(), Destination.prepare(kafka.admin(), settings)));
    return new Recovery(wrapper.apply(broker), settings, new Subtask(0, 1, 720));
  }

  private <T extends AutoCloseable> T kept(T client) {
    clients.add(client);
    return client;
  }

  private List<Ledger> seal(Writer writer, int from, int to) {
    for (int n = from; n <= to; n++) {
      writer.send(
          new ProducerRecord<>("residuals", "p7".getBytes(UTF_8), ("" + n).getBytes(UTF_8)));
    }
    return writer.prepare(++checkpointId);
  }

  private List<Ledger> commit(Writer writer, int from, int to) {
    List<Ledger> state = seal(writer, from, to);
    writer.commit(checkpointId);
    return state;
  }

  private void assertOutputIsUpTo(int last) {
    Child.until("the last commit", () -> kafka.read("residuals").contains("" + last));
    assertThat(kafka.read("residuals"))
        .isEqualTo(IntStream.rangeClosed(1, last).mapToObj(Integer::toString).toList());
  }
}
