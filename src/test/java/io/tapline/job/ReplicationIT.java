package io.tapline.job;

import static org.assertj.core.api.Assertions.assertThat;

import io.tapline.config.Settings;
import io.tapline.kafka.Topics;
import io.tapline.local.LocalBroker;
import io.tapline.local.LocalJob;
import io.tapline.testing.Child;
import io.tapline.testing.Kafka;
import io.tapline.testing.Readings;
import io.tapline.testing.Results;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import kafka.tools.StorageTool;
import org.apache.kafka.clients.admin.ConfigEntry;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.config.ConfigResource;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A cluster of three brokers, whose own default is one replica. */
@Tag("slow")
class ReplicationIT {
  private static final List<String> RECORDS = Readings.list(20, 4000);
  private static final List<String> OWN_TOPICS = List.of("residuals", "rejects", "tapline-commits");

  @TempDir Path folder;
  private final String clusterId = Uuid.randomUuid().toString();
  private final int controllerPort = Child.freePort();
  private final List<LocalBroker> brokers = new ArrayList<>();

  @AfterEach
  void stopAll() {
    // The first is also the controller, which the others need as they stop.
    for (int i = brokers.size() - 1; i >= 0; i--) {
      brokers.get(i).close();
    }
  }

  @Test
  void resultsGoOnWhenABrokerIsLost() throws IOException {
    for (int node = 1; node <= 3; node++) {
      brokers.add(startNode(node));
    }
    String servers = brokers.get(0).address();
    Settings settings =
        Settings.of(
            "kafka.servers=" + servers,
            "job.state-dir=" + folder.resolve("state"),
            "job.checkpoint-interval=300ms",
            "job.parallelism=2");
    try (Kafka kafka = new Kafka(servers)) {
      kafka.create(new NewTopic("samples", 6, (short) 3));
      kafka.send("samples", RECORDS.subList(0, 2000));
      try (LocalJob job = LocalJob.start(settings, false)) {
        kafka.awaitResults("residuals", 2000);
        assertThat(Topics.describe(kafka.admin(), OWN_TOPICS))
            .hasSameSizeAs(OWN_TOPICS)
            .flatMap(TopicDescription::partitions)
            .allMatch(partition -> partition.replicas().size() == 3);

        brokers.remove(2).close();
        // With no key, they also depend on the readers' finding each partition's end again.
        kafka.send(
            RECORDS.stream()
                .skip(2000)
                .map(json -> Kafka.unkeyed("samples", Math.floorMod(json.hashCode(), 6), json)));

        kafka
            .awaitResults("residuals", 4000)
            .assertSameAs(Results.ofReplay(folder, RECORDS.stream()));
      }
      // Managed services refuse most other settings.
      ConfigResource log = new ConfigResource(ConfigResource.Type.TOPIC, "tapline-commits");
      assertThat(Topics.await(kafka.admin().describeConfigs(List.of(log)).all()).get(log).entries())
          .filteredOn(entry -> entry.source() == ConfigEntry.ConfigSource.DYNAMIC_TOPIC_CONFIG)
          .map(ConfigEntry::name)
          .containsExactly("cleanup.policy");
    }
  }

  private LocalBroker startNode(int node) throws IOException {
    Path data = Files.createDirectories(folder.resolve("node" + node));
    int port = Child.freePort();
    Map<String, String> properties = new HashMap<>();
    properties.put("node.id", "" + node);
    properties.put("process.roles", node == 1 ? "broker,controller" : "broker");
    properties.put("controller.quorum.voters", "1@127.0.0.1:" + controllerPort);
    properties.put("controller.listener.names", "CONTROLLER");
    properties.put("inter.broker.listener.name", "CLIENT");
    properties.put("listener.security.protocol.map", "CLIENT:PLAINTEXT,CONTROLLER:PLAINTEXT");
    properties.put(
        "listeners",
        "CLIENT://127.0.0.1:"
            + port
            + (node == 1 ? ",CONTROLLER://127.0.0.1:" + controllerPort : ""));
    properties.put("log.dirs", data.resolve("kafka").toString());
    properties.put("offsets.topic.replication.factor", "3");
    properties.put("transaction.state.log.replication.factor", "3");
    properties.put("transaction.state.log.min.isr", "2");
    Path file =
        Files.write(
            data.resolve("node.properties"),
            properties.entrySet().stream().map(Object::toString).toList());
    StorageTool.execute(
        new String[] {"format", "--cluster-id=" + clusterId, "--config=" + file},
        new PrintStream(OutputStream.nullOutputStream()));
    return LocalBroker.start(port, data, 6, properties);
  }
}
