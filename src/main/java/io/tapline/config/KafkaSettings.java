package io.tapline.config;

import java.io.Serializable;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;
import org.jspecify.annotations.Nullable;

/**
 * The {@code kafka} section.
 *
 * @param servers bootstrap servers, with commas between them
 * @param inputs the input topics; empty if there is a pattern
 * @param inputPattern a regular expression for the input topics
 * @param output the topic of results
 * @param rejects the topic of rejects
 * @param alarms the topic of alarms
 * @param forecasts the topic of forecasts
 * @param properties for every Kafka client; may hold secrets
 */
public record KafkaSettings(
    String servers,
    List<String> inputs,
    @Nullable String inputPattern,
    String output,
    String rejects,
    String alarms,
    String forecasts,
    Map<String, String> properties)
    implements Serializable {

  private static final String TRANSACTION_TIMEOUT = "transaction.timeout.ms";

  /** YAML takes an unquoted {x} for a mapping, and so would make a key of it, which gets logged. */
  private static final Pattern SECRET_AS_MAPPING =
      Pattern.compile("(.*?\\.(?:password|secret|jaas\\.config))\\..*", Pattern.DOTALL);

  /** Other values for these would lose, double or reorder results. */
  private static final Map<String, String> RESERVED =
      Map.of(
          "bootstrap.servers", "use kafka.servers",
          "group.id", "it is job.name",
          "transactional.id", "it derives from job.name",
          "isolation.level", "aborted records are never read",
          "auto.offset.reset", "input is read from its start, and any that was deleted is reported",
          "enable.auto.commit", "offsets are committed with each checkpoint",
          "enable.idempotence", "results would be doubled or reordered without it");

  /** Whether the input may be more than one topic. */
  public boolean hasSeveralInputs() {
    return inputs.size() != 1;
  }

  static KafkaSettings read(Section kafka, String jobName) {
    List<String> servers = kafka.texts("servers");
    String pattern = kafka.text("input-pattern").orElse(null);
    List<String> inputs = kafka.texts("input");
    KafkaSettings settings =
        new KafkaSettings(
            servers.isEmpty() ? "localhost:9092" : String.join(",", servers),
            inputs.isEmpty() && pattern == null
                ? List.of("samples")
                : inputs.stream().distinct().toList(),
            pattern,
            kafka.text("output").orElse("residuals"),
            kafka.text("rejects").orElse("rejects"),
            kafka.text("alarms").orElse(jobName + "-alarms"),
            kafka.text("forecasts").orElse(jobName + "-forecasts"),
            Map.copyOf(kafka.properties("properties")));
    settings.checkTopics(kafka);
    kafka.section("properties").integer(TRANSACTION_TIMEOUT, 1, 1, Integer.MAX_VALUE);
    if (!settings.servers.matches("\\s*[^\\s,]+:\\d{1,5}\\s*(,\\s*[^\\s,]+:\\d{1,5}\\s*)*")) {
      throw kafka.refuse("servers", "must be host:port, or several, not " + settings.servers);
    }
    for (String key : settings.properties.keySet()) {
      Matcher secret = SECRET_AS_MAPPING.matcher(key);
      if (secret.matches()) {
        throw kafka.refuse("properties." + secret.group(1), "must be put in 'single quotes'");
      }
    }
    RESERVED.forEach((key, why) -> {
      if (settings.properties.containsKey(key)) {
        throw kafka.refuse("properties." + key, "cannot be set: " + why);
      }
    });
    return settings;
  }

  /** How long the broker lets a transaction stay open: by default all that a stock one allows. */
  public Duration transactionTimeout() {
    return Duration.ofMillis(
        Long.parseLong(properties.getOrDefault(TRANSACTION_TIMEOUT, "900000")));
  }

  /** These settings less some properties, for a client that needs values of its own. */
  public KafkaSettings without(String... keys) {
    Map<String, String> rest = new HashMap<>(properties);
    List.of(keys).forEach(rest::remove);
    return new KafkaSettings(
        servers, inputs, inputPattern, output, rejects, alarms, forecasts, rest);
  }

  private void checkTopics(Section kafka) {
    inputs.forEach(topic -> checkName(kafka, "input", topic));
    checkName(kafka, "output", output);
    checkName(kafka, "rejects", rejects);
    if (inputs.contains(output) || inputs.contains(rejects)) {
      throw kafka.refuse("input", "must differ from kafka.output and kafka.rejects");
    }
    checkName(kafka, "alarms", alarms);
    checkName(kafka, "forecasts", forecasts);
    if (inputPattern != null) {
      if (!inputs.isEmpty()) {
        throw kafka.refuse("input-pattern", "and kafka.input cannot both be set");
      }
      try {
        Pattern.compile(inputPattern);
      } catch (PatternSyntaxException e) {
        throw kafka.refuse("input-pattern", "is not a regular expression: " + e.getDescription());
      }
    }
  }

  private static void checkName(Section kafka, String key, String topic) {
    if (!topic.matches("[\\w.-]{1,249}")) {
      String hint =
          key.equals("input") ? "; several go in a list, a pattern in kafka.input-pattern" : "";
      throw kafka.refuse(
          key, "must be a topic name of letters, digits, '.', '_' or '-', not " + topic + hint);
    }
  }

  /** Leaves out the properties' values. */
  @Override
  public String toString() {
    return "KafkaSettings[" + servers + ", properties " + properties.keySet() + "]";
  }
}
