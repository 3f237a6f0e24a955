package io.tapline.watch;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.sun.net.httpserver.HttpServer;
import io.tapline.testing.Child;
import io.tapline.testing.Http;
import io.tapline.testing.JobFixture;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** From the alarms topic to the webhook of a real Alertmanager, which must be on the PATH. */
@Tag("slow")
class AlertmanagerIT extends JobFixture {
  private final int port = Child.freePort();
  private final List<JsonNode> notified = new CopyOnWriteArrayList<>();
  private HttpServer webhook;

  @BeforeEach
  void startWebhook() throws IOException {
    webhook = HttpServer.create(new InetSocketAddress(InetAddress.ofLiteral("127.0.0.1"), 0), 0);
    webhook.createContext(
        "/",
        exchange -> {
          try (exchange) {
            new ObjectMapper()
                .readTree(exchange.getRequestBody())
                .get("alerts")
                .forEach(notified::add);
            exchange.sendResponseHeaders(200, -1);
          }
        });
    webhook.start();
    Files.writeString(
        folder.resolve("alertmanager.yml"),
        """
        route: {receiver: hook, group_by: ['...'], group_wait: 2s, group_interval: 1s}
        receivers: [{name: hook, webhook_configs: [{url: 'http://127.0.0.1:%d/'}]}]
        """
            .formatted(webhook.getAddress().getPort()));
  }

  @AfterEach
  void stopWebhook() {
    webhook.stop(0);
  }

  @Test
  void everyEpisodeFiresAndResolvesThroughOutagesOfEitherSide() {
    kafka.create(name + "-alarms", 2);
    tell("old", "open", "closed");
    tell("lasting", "open");
    try (Child watch = watch().prints("cannot take alerts")) {
      tell("brief", "open", "closed");
      try (Child _ = alertmanager()) {
        JsonNode labels = await("lasting", "firing").get("labels");
        assertThat(labels.get("site_name").asText()).isEqualTo("Köln \"1\"");
        assertThat(labels.get("tag_channel").asText()).isEqualTo("x");
        await("brief", "firing");
        await("brief", "resolved");
      }
      try (Child _ = alertmanager()) {
        Child.until(
            "the open one again", () -> Http.text(port, "/api/v2/alerts").contains("lasting@1"));
        watch.kill();
        tell("lasting", "worse", "closed");
        tell("missed", "open", "closed");
        try (Child _ = watch()) {
          assertThat(await("lasting", "resolved").at("/annotations/reason").asText())
              .isEqualTo("shift");
          await("missed", "firing");
          await("missed", "resolved");
        }
      }
    }
    assertThat(find("old", "firing")).isEmpty();
    assertThat(find("brief", "firing")).hasSize(1);
  }

  private Child watch() {
    return tapline("watch", "--port", "0", "--alertmanager", "http://127.0.0.1:" + port);
  }

  private Child alertmanager() {
    return new Child(
        folder,
        Map.of(),
        List.of(
            "prometheus-alertmanager",
            "--config.file=alertmanager.yml",
            "--storage.path=data",
            "--web.listen-address=127.0.0.1:" + port,
            "--cluster.listen-address="));
  }

  private void tell(String channel, String... states) {
    kafka.send(
        Stream.of(states)
            .map(state -> alarm(channel, state))
            .map(json ->
                new ProducerRecord<>(
                    name + "-alarms", channel.getBytes(UTF_8), json.getBytes(UTF_8))));
  }

  private static String alarm(String channel, String state) {
    return """
    {"channel":"%1$s","id":"%1$s@1","state":"%2$s","n":1,"ts":1,"reason":"%3$s","severity":2,\
    "tags":{"site name":"Köln \\"1\\"","channel":"x"}}\
    """
        .formatted(channel, state, state.equals("open") ? "spike" : "shift");
  }

  private JsonNode await(String channel, String status) {
    Child.until(channel + " " + status, () -> !find(channel, status).isEmpty());
    return find(channel, status).getFirst();
  }

  private List<JsonNode> find(String channel, String status) {
    return notified.stream()
        .filter(alert -> alert.at("/labels/channel").asText().equals(channel))
        .filter(alert -> alert.get("status").asText().equals(status))
        .toList();
  }
}
