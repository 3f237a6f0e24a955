package io.tapline.cli;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toList;

import io.tapline.channel.Alarm;
import io.tapline.channel.Output;
import io.tapline.channel.Result;
import io.tapline.config.KafkaSettings;
import io.tapline.format.output.OutputDecoder;
import io.tapline.kafka.Clients;
import io.tapline.kafka.Topics;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.common.IsolationLevel;
import org.apache.kafka.common.TopicPartition;

/** Reads the demo's results back from Kafka, as any consumer would, and sums them up. */
final class DemoResults {
  /** Left out of both MSEs, since the filters are still learning. */
  private static final int WARM_UP = 100;

  private DemoResults() {}

  /** The results and then the alarms. */
  static List<Output> read(KafkaSettings kafka) {
    List<Output> outputs = new ArrayList<>();
    try (Consumer<byte[], byte[]> consumer =
        Clients.consumer(kafka, IsolationLevel.READ_COMMITTED, Map.of("fetch.max.wait.ms", 50))) {
      for (String topic : List.of(kafka.output(), kafka.alarms())) {
        List<TopicPartition> partitions = Topics.partitions(consumer, topic);
        consumer.assign(partitions);
        consumer.seekToBeginning(partitions);
        Topics.readToEnd(
            consumer, record -> outputs.addAll(OutputDecoder.decode(record.key(), record.value())));
      }
    }
    return outputs;
  }

  /** A line for each episode, from its last record. */
  static String episodes(List<Output> outputs) {
    Map<String, Alarm> latest = new TreeMap<>();
    only(Alarm.class, outputs).forEach(alarm -> latest.put(alarm.id(), alarm));
    String row = "%-24s %-8s %8s  %s%n";
    StringBuilder table = new StringBuilder();
    table.append(String.format("%n" + row, "episode", "reason", "severity", "to blame"));
    latest.forEach((id, alarm) -> {
      String culprit = alarm.blame().keySet().stream().findFirst().orElse(alarm.channel());
      table.append(row.formatted(id, alarm.reason().label(), figure(alarm.severity()), culprit));
    });
    return table.toString();
  }

  static String table(List<Output> outputs) {
    StringBuilder table = new StringBuilder();
    String row = "%-18s %8s %12s %15s %7s%n";
    table.append(
        String.format("%n" + row, "channel", "samples", "MSE", "last-value MSE", "alarms"));
    only(Result.class, outputs)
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

  private static <T> Stream<T> only(Class<T> kind, List<Output> outputs) {
    return outputs.stream().filter(kind::isInstance).map(kind::cast);
  }
}
