package io.tapline.watch;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.tapline.testing.BrokerProcess;
import io.tapline.testing.Browser;
import io.tapline.testing.Browser.Screen;
import io.tapline.testing.Child;
import io.tapline.testing.Kafka;
import io.tapline.testing.Pumps;
import java.io.IOException;
import java.net.Socket;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.openqa.selenium.Keys;

@Tag("browser")
class WatchPageIT {
  private static final ObjectMapper JSON = new ObjectMapper();
  private static final List<String> RECORDS = Pumps.records(1, 1300);
  private static final int IN_THE_LEAK = Pumps.LEAK + 50;

  @TempDir Path folder;
  private final List<String> settings =
      new ArrayList<>(List.of("--set=" + Pumps.GROUPS, "--set=model.forecast.horizon=60s"));

  @Test
  void leadsFromAnOpenAlarmToItsCulpritAndMovesWithTheData() throws IOException {
    List<JsonNode> expected = new ArrayList<>();
    Path file = Files.write(folder.resolve("pumps.jsonl"), RECORDS);
    for (String line : tapline("replay", file.toString()).exits(0).out().lines().toList()) {
      if (line.contains("p0/flow")) {
        expected.add(JSON.readTree(line));
      }
    }
    try (BrokerProcess broker = new BrokerProcess(folder);
        Browser desktop = new Browser(Screen.DESKTOP);
        Browser phone = new Browser(Screen.PHONE)) {
      Kafka kafka = broker.kafka();
      settings.add("--set=kafka.servers=" + kafka.servers());
      kafka.create("samples", 4);
      kafka.send("samples", RECORDS.subList(0, 4 * IN_THE_LEAK));
      for (String name : Browser.HOSTILE_NAMES) {
        byte[] sample = JSON.writeValueAsBytes(Map.of("channel", name, "value", 7));
        kafka.send(List.of(new ProducerRecord<>("samples", name.getBytes(UTF_8), sample)).stream());
      }
      try (Child job = tapline("run");
          Child watch = tapline("watch", "--port=0").prints("http://")) {
        URI page = URI.create(watch.out().strip());
        assertThat(statusFor(page, "evil.example:" + page.getPort())).contains("403");
        assertThat(statusFor(page, "localhost:" + page.getPort())).contains("200");
        for (Browser browser : List.of(desktop, phone)) {
          browser.driver.get(page.toString());
          visitHostileNames(browser);
          browser.awaitText("#open td", "p0/flow");
          assertThat(browser.texts("#open td"))
              .contains("p0 (group)", "2026-01-01 00:15:00", "still open");
          browser.assertSound("watch-overview");
          browser.follow("p0 (group)");
          browser.awaitText("figcaption", "Severity");
          browser.assertSound("watch-group");
          browser.follow("p0/flow");
          browser.awaitText("figcaption", "Forecast");
          browser.awaitText(".channel td", "p0 (group)");
          browser.awaitText("output b", "" + IN_THE_LEAK);
          browser.assertSound("watch-channel");
        }

        kafka.send("samples", RECORDS.subList(4 * IN_THE_LEAK, RECORDS.size()));
        for (Browser browser : List.of(desktop, phone)) {
          browser.awaitText("output b", "1300");
          browser.drag(0.3, 0.5);
          browser.find(".timeline").sendKeys(Keys.ARROW_LEFT);
          Map<String, String> readout = browser.readout(0);
          Browser.assertSays(
              readout, expected.get(Integer.parseInt(readout.get("n")) - 1), ZoneOffset.UTC);
          browser.follow("‹ Overview");
          browser.awaitText("#recent td", "p0 (group)");
        }

        job.terminate().exits(0);
        broker.kill();
        desktop.awaitText("#status", "The broker does not answer");
        broker.start();
        Child.until(
            "the broker's return",
            () -> !desktop.texts("#status").getFirst().contains("out of date"));
        watch.terminate().exits(0);
        desktop.awaitText("#status", "tapline watch does not answer");
      }
    }
  }

  private static void visitHostileNames(Browser browser) {
    for (String name : Browser.HOSTILE_NAMES) {
      browser.follow(name);
      browser.awaitText(".channel h2", name);
      browser.awaitText("output b[data-field=value]", "7");
      browser.driver.navigate().back();
    }
  }

  private static String statusFor(URI page, String host) throws IOException {
    try (Socket socket = new Socket(page.getHost(), page.getPort())) {
      String request = "GET /overview HTTP/1.1\r\nHost: " + host + "\r\n\r\n";
      socket.getOutputStream().write(request.getBytes(UTF_8));
      return new String(socket.getInputStream().readNBytes(12), UTF_8);
    }
  }

  private Child tapline(String... words) {
    List<String> arguments = new ArrayList<>(List.of(words));
    arguments.addAll(settings);
    return Child.tapline(folder, Map.of(), arguments);
  }
}
