package io.tapline.kafka.sink;

import io.tapline.kafka.commit.OffsetRange;
import io.tapline.kafka.commit.Sender;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.apache.kafka.clients.producer.Callback;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/** A producer that notes where the broker put each record, and the first failure. */
final class KafkaSender implements Sender, Callback {
  /** Long enough to abort a transaction, so that consumers need not wait for its timeout. */
  private static final Duration CLOSE_TIMEOUT = Duration.ofSeconds(2);

  private final Producer<byte[], byte[]> producer;

  // The producer's I/O thread writes these, and its flush() orders that before they are read.
  private final List<OffsetRange> ranges = new ArrayList<>();
  private String topic = "";
  private int partition;
  private long from;
  private long to;

  private volatile @Nullable Exception failure;

  KafkaSender(Producer<byte[], byte[]> producer) {
    this.producer = producer;
  }

  @Override
  public void begin() {
    producer.beginTransaction();
  }

  @Override
  @SuppressWarnings("FutureReturnValueIgnored") // The callback takes the outcome.
  public void send(ProducerRecord<byte[], byte[]> record) {
    throwFailure();
    producer.send(record, this);
  }

  @Override
  public List<OffsetRange> flush() {
    producer.flush();
    throwFailure();
    endRange();
    List<OffsetRange> sent = List.copyOf(ranges);
    ranges.clear();
    return sent;
  }

  @Override
  public void commit() {
    producer.commitTransaction();
  }

  @Override
  public void close() {
    producer.close(CLOSE_TIMEOUT);
  }

  @Override
  public void onCompletion(RecordMetadata record, @Nullable Exception error) {
    if (error != null || !record.hasOffset()) {
      if (failure == null) {
        failure = error != null ? error : new KafkaException("the broker gave a record no offset");
      }
      return;
    }
    if (record.offset() != to || record.partition() != partition || !record.topic().equals(topic)) {
      endRange();
      topic = record.topic();
      partition = record.partition();
      from = record.offset();
    }
    to = record.offset() + 1;
  }

  private void endRange() {
    if (to > from) {
      ranges.add(new OffsetRange(new TopicPartition(topic, partition), from, to));
    }
    from = to;
  }

  private void throwFailure() {
    if (failure != null) {
      throw new KafkaException("Kafka did not take a result", failure);
    }
  }
}
