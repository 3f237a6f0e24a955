package io.tapline.job;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.tapline.config.Settings;
import io.tapline.kafka.Topics;
import io.tapline.local.LocalBroker;
import io.tapline.testing.Child;
import io.tapline.testing.FlinkJars;
import io.tapline.testing.Kafka;
import io.tapline.testing.Readings;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.jar.JarEntry;
import java.util.jar.JarFile;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import javax.security.auth.callback.Callback;
import org.apache.kafka.common.security.oauthbearer.OAuthBearerLoginCallbackHandler;
import org.apache.kafka.common.security.oauthbearer.OAuthBearerValidatorCallback;
import org.apache.kafka.common.security.oauthbearer.internals.unsecured.OAuthBearerUnsecuredJws;
import org.apache.kafka.common.security.oauthbearer.internals.unsecured.OAuthBearerUnsecuredValidatorCallbackHandler;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The job jar, with nothing beside it but Flink. */
class JobJarIT {
  private static final Path JAR = Child.RELEASE.resolve("tapline-job.jar");
  private static final String LOGIN =
      "org.apache.kafka.common.security.oauthbearer.OAuthBearerLoginModule required";

  @TempDir Path folder;

  /** Flink loads its own packages from the cluster first, where another version may lie. */
  @Test
  void hasNoClassOfFlinkOrForFiles() throws IOException {
    try (JarFile jar = new JarFile(JAR.toFile())) {
      assertThat(jar.stream().map(JarEntry::getName))
          .contains("org/apache/kafka/clients/consumer/KafkaConsumer.class")
          .noneMatch(name -> name.startsWith("org/apache/flink/"))
          .noneMatch(name -> name.startsWith("io/tapline/recording/"));
    }
  }

  @Test
  void logsInWithOAuth() throws IOException {
    String trusted = LOGIN + " unsecuredLoginStringClaim_sub=\"test\";";
    Map<String, String> secured =
        Map.of(
            "listener.security.protocol.map", "CLIENT:SASL_PLAINTEXT,CONTROLLER:PLAINTEXT",
            "sasl.enabled.mechanisms", "OAUTHBEARER",
            "sasl.mechanism.inter.broker.protocol", "OAUTHBEARER",
            "listener.name.client.oauthbearer.sasl.server.callback.handler.class",
                AnySignature.class.getName(),
            "listener.name.client.oauthbearer.sasl.jaas.config", trusted);
    String token = Files.writeString(folder.resolve("token"), token()).toUri().toString();
    try (LocalBroker broker = LocalBroker.start(0, folder, 2, secured)) {
      String sasl =
          "kafka={servers: '%s', properties: {security.protocol: SASL_PLAINTEXT, sasl.mechanism: OAUTHBEARER}}"
              .formatted(broker.address());
      try (Kafka kafka =
          new Kafka(Settings.of(sasl, "kafka.properties.sasl.jaas.config=" + trusted).kafka())) {
        kafka.send("samples", Readings.list(2, 100));
        try (Child job =
            job(
                List.of("-Dorg.apache.kafka.sasl.oauthbearer.allowed.urls=" + token),
                sasl,
                "job.checkpoint-interval=300ms",
                "kafka.properties.sasl.jaas.config=" + LOGIN + ";",
                "kafka.properties.sasl.oauthbearer.token.endpoint.url=" + token,
                "kafka.properties.sasl.login.callback.handler.class="
                    + OAuthBearerLoginCallbackHandler.class.getName())) {
          Child.until(
              "the job's start",
              () ->
                  !job.isAlive()
                      || Topics.describe(kafka.admin(), List.of("residuals")).size() == 1);
          assertThat(job.isAlive()).as(job::err).isTrue();
          assertThat(kafka.awaitResults("residuals", 100).count()).isEqualTo(100);
        }
      }
    }
  }

  @Test
  void endsAtAPropertyThatNoClientTakesWithoutQuotingASecret() throws IOException {
    Child job =
        job(
            List.of(),
            "kafka.servers=127.0.0.1:" + Child.freePort(),
            "kafka.properties.security.protocol=SASL_PLAINTEXT",
            "kafka.properties.sasl.jaas.config=" + LOGIN + " hunter2;");

    assertThat(job.exits(1).err() + job.out())
        .contains("sasl.jaas.config is")
        .doesNotContain("hunter2");
  }

  private Child job(List<String> javaOptions, String... settings) throws IOException {
    List<String> command =
        new ArrayList<>(List.of(Child.JAVA, "@" + Child.RELEASE.resolve("lib/jvm.options")));
    command.addAll(javaOptions);
    command.addAll(
        List.of(
            "-XX:TieredStopAtLevel=1",
            "-Djava.io.tmpdir=" + folder,
            "-cp",
            JAR + File.pathSeparator + FlinkJars.classPath(),
            TaplineJob.class.getName()));
    Stream.of(settings).forEach(setting -> command.add("--set=" + setting));
    return new Child(folder, Map.of(), command);
  }

  /** The broker's check of tokens. */
  public static final class AnySignature extends OAuthBearerUnsecuredValidatorCallbackHandler {
    @Override
    public void handle(Callback[] callbacks) {
      if (callbacks[0] instanceof OAuthBearerValidatorCallback check) {
        String unsigned = check.tokenValue().replaceFirst("[^.]*$", "");
        check.token(new OAuthBearerUnsecuredJws(unsigned, "sub", "scope"));
      }
    }
  }

  private static String token() {
    long now = Instant.now().getEpochSecond();
    return Stream.of(
            "{\"alg\":\"none\"}",
            "{\"sub\":\"ops\",\"scope\":\"all\",\"iat\":%d,\"exp\":%d}"
                .formatted(now - 10, now + 3600))
        .map(part -> Base64.getUrlEncoder().withoutPadding().encodeToString(part.getBytes(UTF_8)))
        .collect(Collectors.joining(".", "", ".c2ln"));
  }
}
