package io.tapline.kafka;

import io.tapline.config.KafkaSettings;
import io.tapline.flink.runtime.Incurable;
import java.util.Optional;
import org.apache.kafka.common.InvalidRecordException;
import org.apache.kafka.common.errors.AuthorizationException;
import org.apache.kafka.common.errors.InvalidTopicException;
import org.apache.kafka.common.errors.InvalidTxnTimeoutException;
import org.apache.kafka.common.errors.PolicyViolationException;
import org.apache.kafka.common.errors.RecordTooLargeException;
import org.apache.kafka.common.errors.UnsupportedVersionException;

/** Tells the errors from Kafka that a restart would only meet again from those that pass. */
public final class KafkaFaults {
  private KafkaFaults() {}

  /** What a task should throw: the error itself if a restart may cure it. */
  public static RuntimeException classify(RuntimeException error, KafkaSettings kafka) {
    return explain(error, kafka)
        .<RuntimeException>map(words -> Incurable.because(words, error))
        .orElse(error);
  }

  /** The cause and its cure, if no restart would help. */
  public static Optional<String> explain(Throwable error, KafkaSettings kafka) {
    String message = String.valueOf(error.getMessage());
    if (error instanceof InvalidTxnTimeoutException) {
      return Optional.of(
          "the broker's transaction.max.timeout.ms is less than the job's %d; set kafka.properties.transaction.timeout.ms to the broker's limit"
              .formatted(kafka.transactionTimeout().toMillis()));
    }
    if (error instanceof UnsupportedVersionException) {
      return Optional.of(
          "Tapline needs Kafka 3.0 or newer, and the brokers at %s are older: %s"
              .formatted(kafka.servers(), message));
    }
    if (error instanceof AuthorizationException) {
      return Optional.of("this Kafka user lacks a right that the job needs: " + message);
    }
    if (error instanceof PolicyViolationException || error instanceof InvalidTopicException) {
      return Optional.of("Kafka refuses one of the job's topics: " + message);
    }
    if (error instanceof InvalidRecordException) {
      return Optional.of(
          "Kafka refuses the job's records; is an output topic compacted? " + message);
    }
    if (error instanceof RecordTooLargeException) {
      return Optional.of(
          "Kafka refuses a result for its size. Raise the output topic's max.message.bytes, or set kafka.properties.max.request.size to it: "
              + message);
    }
    return error.getCause() == null ? Optional.empty() : explain(error.getCause(), kafka);
  }
}
