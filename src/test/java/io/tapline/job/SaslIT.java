package io.tapline.job;

import static org.assertj.core.api.Assertions.assertThat;

import io.tapline.config.Settings;
import io.tapline.local.LocalBroker;
import io.tapline.testing.Child;
import io.tapline.testing.Kafka;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SaslIT {
  private static final String PASSWORD = "c0rrect-horse";
  private static final String LOGIN =
      "org.apache.kafka.common.security.plain.PlainLoginModule required username=\"ops\" password=\"%s\"";

  @TempDir Path folder;

  @Test
  void everyClientLogsInAndNoLogShowsThePassword() throws IOException {
    Map<String, String> secured =
        Map.of(
            "listener.security.protocol.map", "CLIENT:SASL_PLAINTEXT,CONTROLLER:PLAINTEXT",
            "sasl.enabled.mechanisms", "PLAIN",
            "sasl.mechanism.inter.broker.protocol", "PLAIN",
            "listener.name.client.plain.sasl.jaas.config",
                LOGIN.formatted(PASSWORD) + " user_ops=\"" + PASSWORD + "\";");
    try (LocalBroker broker = LocalBroker.start(0, folder, 2, secured)) {
      String yaml =
          """
          kafka:
            servers: %s
            properties:
              security.protocol: SASL_PLAINTEXT
              sasl.mechanism: PLAIN
              sasl.jaas.config: %s;
          """
              .formatted(broker.address(), LOGIN.formatted("${PASSWORD}"));
      Files.writeString(folder.resolve("sasl.yaml"), yaml);
      Path plain =
          Files.writeString(folder.resolve("plain.yaml"), yaml.replace("${PASSWORD}", PASSWORD));

      tapline(PASSWORD, "simulate", "--samples=20").exits(0);
      assertThat(tapline(PASSWORD, "run", "--until-end").exits(0).err())
          .contains("sasl.mechanism = PLAIN")
          .doesNotContain(PASSWORD);
      assertThat(tapline("wr0ng-horse", "run").exits(1).err())
          .contains("tapline: authentication")
          .doesNotContain("wr0ng-horse");

      try (Kafka kafka = new Kafka(Settings.load(plain, List.of()).kafka())) {
        assertThat(kafka.read("residuals")).hasSameSizeAs(kafka.read("samples")).isNotEmpty();
      }
    }
  }

  private Child tapline(String password, String... words) {
    List<String> arguments = new ArrayList<>(List.of(words));
    arguments.add("--config=sasl.yaml");
    return Child.tapline(folder, Map.of("PASSWORD", password, "TAPLINE_LOG", "info"), arguments);
  }
}
