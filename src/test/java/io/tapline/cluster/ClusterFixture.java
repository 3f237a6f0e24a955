package io.tapline.cluster;

import io.tapline.testing.BrokerProcess;
import io.tapline.testing.Kafka;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.CleanupMode;
import org.junit.jupiter.api.io.TempDir;

/** A broker, a JobManager and two TaskManagers for each test, whose logs stay if it fails. */
abstract class ClusterFixture {
  @TempDir(cleanup = CleanupMode.ON_SUCCESS)
  Path folder;

  BrokerProcess broker;
  Kafka kafka;
  ProcessCluster cluster;

  @BeforeEach
  void startAll() throws IOException {
    broker = new BrokerProcess(folder);
    kafka = broker.kafka();
    kafka.create("samples", 4);
    cluster = new ProcessCluster(folder);
  }

  @AfterEach
  void stopAll() throws IOException {
    try (BrokerProcess closed = broker) {
      cluster.close();
    }
  }

  /** A transaction timeout so short that outages outlast it. */
  List<String> settings() {
    return List.of(
        "kafka.servers=" + kafka.servers(),
        "kafka.properties.transaction.timeout.ms=8000",
        "job.checkpoint-interval=500ms");
  }

  String submit(String... flinkOptions) {
    return cluster.submit(List.of(flinkOptions), settings());
  }
}
