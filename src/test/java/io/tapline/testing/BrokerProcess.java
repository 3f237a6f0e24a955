package io.tapline.testing;

import io.tapline.kafka.Topics;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.admin.TransactionState;

/** {@code tapline broker} behind a {@link CommitGate}, to be killed and started again. */
public final class BrokerProcess implements AutoCloseable {
  private final Path folder;
  private final int port = Child.freePort();
  private final CommitGate gate = new CommitGate(port);
  private final Kafka kafka = new Kafka(gate.address());
  private Child process;

  public BrokerProcess(Path folder) throws IOException {
    this.folder = folder;
    start();
  }

  public void start() {
    // Only how soon it notices a timeout. After a restart that is a stock broker's 10 s, since
    // Kafka 4.4 writes no markers for a transaction that it aborts as it is still coming up.
    int cleanupMillis = process == null ? 500 : 10_000;
    process =
        Child.tapline(
                folder,
                Map.of("TAPLINE_JAVA_OPTS", "-Xmx1g -XX:TieredStopAtLevel=1"),
                List.of(
                    "broker",
                    "--port=" + port,
                    "--data=broker",
                    "--property=advertised.listeners=CLIENT://" + gate.address(),
                    // A fixture's records are older than any retention.
                    "--property=log.retention.ms=-1",
                    "--property=transaction.abort.timed.out.transaction.cleanup.interval.ms="
                        + cleanupMillis))
            .prints("ready");
  }

  public void kill() {
    process.kill();
  }

  /** Shuts it down cleanly. */
  public void stop() {
    process.terminate().exits(0);
  }

  public Kafka kafka() {
    return kafka;
  }

  public CommitGate gate() {
    return gate;
  }

  /** Waits until the broker has given up on every open transaction. */
  public void awaitTransactionTimeout() {
    Child.until(
        "the transactions' timeout",
        () ->
            Topics.await(kafka.admin().listTransactions().all()).stream()
                .noneMatch(transaction -> transaction.state() == TransactionState.ONGOING));
  }

  @Override
  public void close() throws IOException {
    kafka.close();
    process.close();
    gate.close();
  }
}
