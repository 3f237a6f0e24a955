package io.tapline.local;

import io.tapline.config.TaplineException;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.net.BindException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Properties;
import kafka.server.KafkaConfig;
import kafka.server.KafkaRaftServer;
import kafka.tools.StorageTool;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.utils.Time;

/** Kafka's own server as a one-node cluster on loopback, with a stock broker's limits. */
public final class LocalBroker implements AutoCloseable {
  private static final String HOST = "127.0.0.1";

  private final KafkaRaftServer server;
  private final int port;

  private LocalBroker(KafkaRaftServer server, int port) {
    this.server = server;
    this.port = port;
  }

  /**
   * Starts a broker, and returns once it takes requests.
   *
   * @param port 0 for any that is free
   * @param data keeps the topics from one start to the next
   * @param partitions of each new topic
   * @param overrides further broker properties
   */
  public static LocalBroker start(
      int port, Path data, int partitions, Map<String, String> overrides) throws IOException {
    Path logs = Files.createDirectories(data).resolve("kafka").toAbsolutePath();
    int clientPort = requireFree(port);
    Properties properties = properties(clientPort, requireFree(0), logs, partitions);
    properties.putAll(overrides);
    try {
      if (!Files.exists(logs.resolve("meta.properties"))) {
        format(properties, data.resolve("format.properties"));
      }
      KafkaRaftServer server =
          new KafkaRaftServer(KafkaConfig.fromProps(properties, false), Time.SYSTEM);
      server.startup();
      return new LocalBroker(server, clientPort);
    } catch (RuntimeException e) {
      throw new TaplineException("the broker did not start in " + data + ": " + Causes.root(e), e);
    }
  }

  /** What clients give as {@code bootstrap.servers}. */
  public String address() {
    return HOST + ":" + port;
  }

  @Override
  public void close() {
    server.shutdown();
    server.awaitShutdown();
  }

  private static Properties properties(int port, int controllerPort, Path logs, int partitions) {
    Properties broker = new Properties();
    broker.put("process.roles", "broker,controller");
    broker.put("node.id", "1");
    broker.put("controller.quorum.voters", "1@" + HOST + ":" + controllerPort);
    broker.put(
        "listeners",
        "CLIENT://%s:%d,CONTROLLER://%s:%d".formatted(HOST, port, HOST, controllerPort));
    broker.put("listener.security.protocol.map", "CLIENT:PLAINTEXT,CONTROLLER:PLAINTEXT");
    broker.put("inter.broker.listener.name", "CLIENT");
    broker.put("controller.listener.names", "CONTROLLER");
    broker.put("log.dirs", logs.toString());
    broker.put("num.partitions", Integer.toString(partitions));
    // One node can hold only one replica.
    broker.put("offsets.topic.replication.factor", "1");
    broker.put("transaction.state.log.replication.factor", "1");
    broker.put("transaction.state.log.min.isr", "1");
    // These only make it start, and start again after a kill, sooner.
    broker.put("offsets.topic.num.partitions", "1");
    broker.put("transaction.state.log.num.partitions", "1");
    broker.put("group.initial.rebalance.delay.ms", "0");
    broker.put("broker.heartbeat.interval.ms", "500");
    broker.put("broker.session.timeout.ms", "4000");
    return broker;
  }

  private static void format(Properties properties, Path file) throws IOException {
    try {
      try (OutputStream out = Files.newOutputStream(file)) {
        properties.store(out, null);
      }
      String[] command = {"format", "--cluster-id=" + Uuid.randomUuid(), "--config=" + file};
      StorageTool.execute(command, new PrintStream(OutputStream.nullOutputStream()));
    } finally {
      Files.deleteIfExists(file);
    }
  }

  private static int requireFree(int port) throws IOException {
    try (ServerSocket socket = new ServerSocket(port, 1, InetAddress.getLoopbackAddress())) {
      return socket.getLocalPort();
    } catch (BindException e) {
      throw new TaplineException(
          "cannot listen on " + HOST + ":" + port + ": " + e.getMessage(), e);
    }
  }
}
