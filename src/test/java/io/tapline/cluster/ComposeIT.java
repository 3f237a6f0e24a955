package io.tapline.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import io.tapline.testing.Child;
import io.tapline.testing.Http;
import io.tapline.testing.JobFixture;
import io.tapline.testing.Readings;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfEnvironmentVariable;

/**
 * What docker-compose.yml runs, without the containers: its command and its Flink options, on the
 * stock Flink distribution in FLINK_HOME. Only paths, hosts and ports are changed.
 */
@Tag("cluster")
@EnabledIfEnvironmentVariable(named = "FLINK_HOME", matches = ".+")
class ComposeIT extends JobFixture {
  private static final List<String> RECORDS = Readings.list(10, 4000);

  private final int restPort = Child.freePort();
  private final int jobManagerMetrics = Child.freePort();
  private final int taskManagerMetrics = Child.freePort();

  @Test
  void resumesAfterAJobManagerRestartAndExportsWhatTheAlertsRead() throws IOException {
    Path home = install();
    kafka.send(input, RECORDS.subList(0, 2000));
    List<String> start =
        List.of(
            home.resolve("bin/taskmanager.sh").toString(),
            "start-foreground",
            "-Dmetrics.reporter.prometheus.port=" + taskManagerMetrics);
    try (Child taskManager = new Child(folder, environment(home), start)) {
      try (Child jobManager = jobManager(home)) {
        kafka.awaitResults(output, 2000);
        // The health checks.
        assertThat(Http.text(restPort, "/jobs/overview")).contains("\"state\":\"RUNNING\"");
        assertThat(Http.text(taskManagerMetrics, ""))
            .contains("tapline_samples", "reason=\"input_lost\"")
            .containsPattern("KafkaSourceReader_topic_partition_currentOffset\\{.*partition=\"3\"");
        assertThat(Http.text(taskManagerMetrics, "") + Http.text(jobManagerMetrics, ""))
            .contains(metricsInAlerts());
        taskManager.prints("scalar kernel, until there is enough work to compile the Vector API");
      }
      kafka.send(input, RECORDS.subList(2000, 4000));
      try (Child jobManager = jobManager(home)) {
        kafka.awaitResults(output, 4000).assertSameAs(replay(RECORDS));
      }
    }
  }

  private Child jobManager(Path home) throws IOException {
    List<String> command = new ArrayList<>();
    Deployment.compose()
        .at("/services/jobmanager/command")
        .forEach(word -> command.add(localize(word.asText())));
    assignments().forEach(assignment -> command.addAll(List.of("--set", assignment)));
    return new Child(folder, environment(home), command);
  }

  private String localize(String text) {
    return text.replace("/state", folder + "/state")
        .replaceFirst("^/(opt|etc)/tapline", Path.of("deploy").toAbsolutePath().toString());
  }

  private static Map<String, String> environment(Path home) {
    return Map.of("FLINK_HOME", home.toString());
  }

  /** Does what the Dockerfile and the image's entry point do. */
  private Path install() throws IOException {
    Path home = folder.resolve("flink");
    new Child(folder, Map.of(), List.of("cp", "-RL", System.getenv("FLINK_HOME"), home.toString()))
        .exits(0);
    for (String line : Files.readAllLines(Path.of("deploy/Dockerfile"))) {
      if (line.startsWith("RUN sed ")) {
        new Child(folder, environment(home), List.of("sh", "-c", line.substring(4))).exits(0);
      }
    }
    Files.copy(
        Child.RELEASE.resolve("tapline-job.jar"),
        Files.createDirectory(home.resolve("usrlib")).resolve("tapline-job.jar"));
    Files.createDirectory(folder.resolve("state"));
    List<String> configure =
        new ArrayList<>(
            List.of(
                home + "/bin/config-parser-utils.sh",
                home + "/conf",
                home + "/bin",
                home + "/lib"));
    Deployment.composeOptions()
        .forEach((key, value) -> configure.add("-D" + key + "=" + localize(value)));
    configure.addAll(
        List.of(
            "-Djobmanager.rpc.address=localhost",
            "-Djobmanager.rpc.port=" + Child.freePort(),
            "-Drest.bind-address=localhost",
            "-Drest.port=" + restPort,
            "-Dmetrics.reporter.prometheus.port=" + jobManagerMetrics));
    new Child(folder, environment(home), configure).exits(0);
    return home;
  }

  private static List<String> metricsInAlerts() throws IOException {
    return Pattern.compile("flink_\\w+")
        .matcher(Files.readString(Path.of("deploy/alerts.yml")))
        .results()
        .map(name -> "\n" + name.group() + "{")
        .toList();
  }
}
