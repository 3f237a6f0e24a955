package io.tapline.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.tapline.config.Settings;
import io.tapline.job.TaplineJob;
import java.io.IOException;
import java.lang.reflect.Field;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.flink.configuration.CheckpointingOptions;
import org.apache.flink.configuration.ConfigOption;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.CoreOptions;
import org.apache.flink.configuration.HeartbeatManagerOptions;
import org.apache.flink.configuration.HighAvailabilityOptions;
import org.apache.flink.configuration.JobManagerOptions;
import org.apache.flink.configuration.MetricOptions;
import org.apache.flink.configuration.StateBackendOptions;
import org.apache.flink.configuration.TaskManagerOptions;
import org.apache.flink.metrics.prometheus.PrometheusReporterFactory;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What can be checked of the deployment files with no container engine. */
class DeploymentTest {
  private static final String REPORTER = "metrics.reporter.prometheus.";

  @Test
  void everyFlinkOptionIsOneOfFlinksOwnWithAValidValue() throws Exception {
    Map<String, String> kubernetes = new HashMap<>();
    Deployment.kubernetes("FlinkDeployment")
        .at("/spec/flinkConfiguration")
        .forEachEntry((key, value) -> kubernetes.put(key, value.textValue()));
    Map<String, ConfigOption<?>> known = flinkOptions();
    for (Map<String, String> options : List.of(Deployment.composeOptions(), kubernetes)) {
      assertThat(options.remove(REPORTER + MetricOptions.REPORTER_FACTORY_CLASS.key()))
          .isEqualTo(PrometheusReporterFactory.class.getName());
      assertThat(options.remove(REPORTER + "port")).isEqualTo("9249");
      assertThat(known.keySet()).containsAll(options.keySet());
      Configuration parsed = Configuration.fromMap(options);
      options.keySet().forEach(key -> assertThat(parsed.getOptional(known.get(key))).isPresent());
    }
  }

  @Test
  void theSettingsLoadAndTheJobIsWhereTheImagePutsIt(@TempDir Path folder) throws IOException {
    Path configMap =
        Files.writeString(
            folder.resolve("tapline.yaml"),
            Deployment.kubernetes("ConfigMap").at("/data/tapline.yaml").asText());
    assertThat(Settings.load(configMap, List.of()).kafka().servers()).isEqualTo("kafka:9092");
    assertThat(
            Deployment.compose()
                .at("/services/kafka/environment/KAFKA_ADVERTISED_LISTENERS")
                .asText())
        .contains(Settings.load(Path.of("deploy/tapline.yaml"), List.of()).kafka().servers());
    JsonNode job = Deployment.kubernetes("FlinkDeployment").at("/spec/job");
    assertThat(job.get("entryClass").asText()).isEqualTo(TaplineJob.class.getName());
    assertThat(Files.readString(Path.of("deploy/Dockerfile")))
        .contains(job.get("jarURI").asText().replace("local://", ""));
  }

  /** Flink's scripts let such a variable silence the option of the same name. */
  @Test
  void theImageLeavesJvmOptionsToFlinksConfiguration() throws IOException {
    assertThat(Files.readString(Path.of("deploy/Dockerfile")))
        .doesNotContain("FLINK_ENV_JAVA_OPTS");
    assertThat(Deployment.composeOptions().get("env.java.opts.taskmanager")).contains("vector");
  }

  @Test
  void kubernetesGivesTheStateVolumeToTheJobsUser() throws IOException {
    JsonNode spec = Deployment.kubernetes("FlinkDeployment").at("/spec");
    JsonNode pod = spec.at("/podTemplate/spec");
    JsonNode init = pod.at("/initContainers/0");
    assertThat(init.get("image")).isEqualTo(spec.get("image"));
    assertThat(init.at("/volumeMounts/0")).isEqualTo(pod.at("/containers/0/volumeMounts/0"));
    assertThat(init.at("/command/2").asText())
        .contains("chown " + pod.at("/securityContext/runAsUser").asText());
  }

  @Test
  void composePublishesPortsOnLoopbackOnly() throws IOException {
    assertThat(Deployment.compose().findValues("ports").stream().flatMap(JsonNode::valueStream))
        .isNotEmpty()
        .allMatch(port -> port.asText().startsWith("127.0.0.1:"));
  }

  private static Map<String, ConfigOption<?>> flinkOptions() throws IllegalAccessException {
    Map<String, ConfigOption<?>> options = new HashMap<>();
    for (Class<?> holder :
        List.of(
            CheckpointingOptions.class,
            CoreOptions.class,
            HeartbeatManagerOptions.class,
            HighAvailabilityOptions.class,
            JobManagerOptions.class,
            StateBackendOptions.class,
            TaskManagerOptions.class)) {
      for (Field field : holder.getFields()) {
        if (!field.isAnnotationPresent(Deprecated.class)
            && field.get(null) instanceof ConfigOption<?> option) {
          options.put(option.key(), option);
        }
      }
    }
    return options;
  }
}
