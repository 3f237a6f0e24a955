package io.tapline.cli;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toList;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.tapline.channel.Event;
import io.tapline.channel.Result;
import io.tapline.config.KafkaSettings;
import io.tapline.kafka.Clients;
import io.tapline.kafka.Topics;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.common.IsolationLevel;
import org.apache.kafka.common.TopicPartition;

/** Reads the demo's results back from Kafka, as any consumer would, and sums them up. */
final class DemoResults {
  /** Left out of both MSEs, since the filters are still learning. */
  private static final int WARM_UP = 100;

  private DemoResults() {}

  static List<Result> read(KafkaSettings kafka) throws IOException {
    return read(kafka, kafka.output()).stream()
        .filter(json -> json.has("channel"))
        .map(DemoResults::toResult)
        .toList();
  }

  /** A line for each episode, from its last record. */
  static String episodes(KafkaSettings kafka) throws IOException {
    Map<String, JsonNode> latest = new TreeMap<>();
    read(kafka, kafka.alarms()).forEach(alarm -> latest.put(alarm.get("id").asText(), alarm));
    String row = "%-24s %-8s %8s  %s%n";
    StringBuilder table = new StringBuilder();
    table.append(String.format("%n" + row, "episode", "reason", "severity", "to blame"));
    latest.forEach((id, alarm) -> {
      String culprit =
          alarm.has("blame")
              ? alarm.get("blame").fieldNames().next()
              : alarm.get("channel").asText();
      String severity = figure(alarm.get("severity").asDouble());
      table.append(row.formatted(id, alarm.get("reason").asText(), severity, culprit));
    });
    return table.toString();
  }

  private static List<JsonNode> read(KafkaSettings kafka, String topic) throws IOException {
    List<byte[]> values = new ArrayList<>();
    try (Consumer<byte[], byte[]> consumer =
        Clients.consumer(kafka, IsolationLevel.READ_COMMITTED, Map.of("fetch.max.wait.ms", 50))) {
      List<TopicPartition> partitions =
          consumer.partitionsFor(topic).stream()
              .map(p -> new TopicPartition(p.topic(), p.partition()))
              .toList();
      consumer.assign(partitions);
      consumer.seekToBeginning(partitions);
      Topics.readToEnd(consumer, values::add);
    }
    ObjectMapper json = new ObjectMapper();
    List<JsonNode> records = new ArrayList<>();
    for (byte[] value : values) {
      records.add(json.readTree(value));
    }
    return records;
  }

  static String table(List<Result> results) {
    StringBuilder table = new StringBuilder();
    String row = "%-18s %8s %12s %15s %7s%n";
    table.append(
        String.format("%n" + row, "channel", "samples", "MSE", "last-value MSE", "alarms"));
    results.stream()
        .collect(groupingBy(Result::channel, TreeMap::new, toList()))
        .forEach((name, channel) -> {
          double squares = 0;
          double lastValueSquares = 0;
          for (int i = WARM_UP; i < channel.size(); i++) {
            squares += Math.pow(channel.get(i).residual(), 2);
            lastValueSquares += Math.pow(channel.get(i).value() - channel.get(i - 1).value(), 2);
          }
          int scored = Math.max(1, channel.size() - WARM_UP);
          long alarms = channel.stream().filter(Result::alarm).count();
          table.append(
              row.formatted(
                  name,
                  channel.size(),
                  figure(squares / scored),
                  figure(lastValueSquares / scored),
                  alarms));
        });
    return table.toString();
  }

  private static String figure(double number) {
    return String.format(Locale.ROOT, "%.4g", number);
  }

  private static Result toResult(JsonNode json) {
    return new Result(
        json.get("channel").asText(),
        json.get("n").asLong(),
        json.get("ts").asLong(),
        json.get("value").asDouble(),
        json.get("prediction").asDouble(Double.NaN),
        json.get("residual").asDouble(Double.NaN),
        json.get("mse").asDouble(Double.NaN),
        json.get("score").asDouble(),
        json.get("alarm").asBoolean(),
        Event.valueOf(json.path("event").asText("none").toUpperCase(Locale.ROOT)),
        json.get("lower").asDouble(Double.NaN),
        json.get("upper").asDouble(Double.NaN),
        json.get("severity").asDouble(),
        Map.of());
  }
}
