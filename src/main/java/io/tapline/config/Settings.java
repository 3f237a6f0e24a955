package io.tapline.config;

import java.io.Serializable;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Everything a user can set, checked.
 *
 * @param job how the job runs
 * @param kafka where it reads and writes
 * @param input how records become samples
 * @param output how results are written
 * @param models each channel's model
 * @param groups which channels are judged together
 * @param flink Flink's own options, for embedded runs; may hold secrets
 */
public record Settings(
    JobSettings job,
    KafkaSettings kafka,
    InputSettings input,
    OutputSettings output,
    Models models,
    Groups groups,
    Map<String, String> flink)
    implements Serializable {

  /**
   * Reads a file, if there is one, and then {@code key=value} assignments.
   *
   * @throws SettingsException naming the key at fault
   */
  public static Settings load(@Nullable Path file, List<String> assignments) {
    return load(file, assignments, System.getenv());
  }

  /** The defaults with {@code key=value} assignments. */
  public static Settings of(String... assignments) {
    return load(null, List.of(assignments));
  }

  static Settings load(
      @Nullable Path file, List<String> assignments, Map<String, String> environment) {
    Yaml yaml = new Yaml();
    if (file != null) {
      yaml.addFile(file);
    }
    assignments.forEach(yaml::addAssignment);
    return read(new Section(yaml.values(), environment));
  }

  /** Every key there is. */
  static Set<String> keys() {
    Section root = new Section(Map.of(), Map.of());
    read(root);
    return root.knownKeys();
  }

  private static Settings read(Section root) {
    JobSettings job = JobSettings.read(root.section("job"));
    Settings settings =
        new Settings(
            job,
            KafkaSettings.read(root.section("kafka"), job.name()),
            InputSettings.read(
                root.section("input"), OutputSettings.readKept(root.section("output"))),
            OutputSettings.read(root.section("output")),
            Models.read(root),
            Groups.read(root),
            Map.copyOf(root.properties("flink")));
    root.refuseUnknownKeys();
    KafkaSettings kafka = settings.kafka;
    List<String> taken = new ArrayList<>(kafka.inputs());
    taken.addAll(List.of(kafka.output(), kafka.rejects()));
    if (taken.contains(kafka.alarms())) {
      throw root.refuse("kafka.alarms", "must differ from the job's other topics");
    }
    taken.add(kafka.alarms());
    if (settings.models.hasForecasts() && taken.contains(kafka.forecasts())) {
      throw root.refuse("kafka.forecasts", "must differ from the job's other topics");
    }
    return settings;
  }

  /** The topics of results, rejects and alarms, and that of forecasts if a model asks for any. */
  public List<String> outputTopics() {
    return models.hasForecasts()
        ? List.of(kafka.output(), kafka.rejects(), kafka.alarms(), kafka.forecasts())
        : List.of(kafka.output(), kafka.rejects(), kafka.alarms());
  }

  /** Whether there are groups or joins. */
  public boolean aligns() {
    return !groups.isEmpty() || !models.joins().isEmpty();
  }

  /** Leaves out whatever may be secret. */
  @Override
  public String toString() {
    return "Settings[" + job + ", " + kafka + "]";
  }
}
