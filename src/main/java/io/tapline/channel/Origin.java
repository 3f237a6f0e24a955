package io.tapline.channel;

/**
 * A place in the input.
 *
 * @param topic the Kafka topic; empty for a file or a caller's own sample
 * @param partition the Kafka partition; -1 where there is no topic
 * @param position the Kafka offset, or a file's line from 1; -1 for a caller's own sample
 */
public record Origin(String topic, int partition, long position) {
  /** The origin of a sample that a program made. */
  public static final Origin NONE = line(-1);

  /** A line of a file. */
  public static Origin line(long number) {
    return new Origin("", -1, number);
  }
}
