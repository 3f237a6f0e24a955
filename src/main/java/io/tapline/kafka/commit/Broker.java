package io.tapline.kafka.commit;

import java.util.Set;
import java.util.function.Predicate;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.IsolationLevel;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.Uuid;

/** What the protocol asks of Kafka. Each call is one step that a crash or a stall can follow. */
public interface Broker {
  /** Creates the commit log of a job name if need be, and gives the topic's id. */
  Uuid openLog(String job);

  /** Whether the consumer group of a job name has read any input. */
  boolean groupHasProgress(String job);

  /** Aborts what these writers have left open, and makes their producers useless. */
  void fence(Predicate<WriterId> writers);

  /** The writers whose unfinished transactions have written to a partition. */
  Set<WriterId> writersOpenOn(TopicPartition partition);

  /** A producer of transactions, which fences any earlier one with that id. */
  Sender transactionalSender(WriterId id);

  /** A producer whose records are visible at once. */
  Sender plainSender();

  /** The offsets that a partition holds now; none if it does not exist. */
  OffsetRange extent(TopicPartition partition);

  /**
   * Gives the records in a range, until the reader returns false.
   *
   * @return false if an open transaction has held up the reading for some seconds
   */
  boolean read(
      OffsetRange range,
      IsolationLevel isolation,
      Predicate<ConsumerRecord<byte[], byte[]>> reader);
}
