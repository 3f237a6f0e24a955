package io.tapline.channel;

import java.util.Map;
import java.util.Objects;

/**
 * A place in the input.
 *
 * @param topic the Kafka topic; empty for a file or a caller's own sample
 * @param partition the Kafka partition; -1 where there is no topic
 * @param position the Kafka offset, or a file's line from 1; -1 for a caller's own sample
 * @param tags what goes along to the results, such as the fields that {@code output.keep} names
 */
public record Origin(String topic, int partition, long position, Map<String, String> tags) {
  /** The origin of a sample that a program made. */
  public static final Origin NONE = line(-1);

  /** A program's own state may hold an origin that Flink restores with no tags at all. */
  public Origin {
    tags = Objects.requireNonNullElse(tags, Map.of());
  }

  /** A place with no tags. */
  public Origin(String topic, int partition, long position) {
    this(topic, partition, position, Map.of());
  }

  /** This place with these tags, which are not copied. */
  public Origin withTags(Map<String, String> newTags) {
    return new Origin(topic, partition, position, newTags);
  }

  /** A line of a file. */
  public static Origin line(long number) {
    return new Origin("", -1, number);
  }
}
