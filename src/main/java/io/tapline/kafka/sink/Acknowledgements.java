package io.tapline.kafka.sink;

import io.tapline.kafka.sink.Receipt.Stretch;
import java.util.ArrayList;
import java.util.List;
import org.apache.kafka.clients.producer.Callback;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/** Notes where the broker put each record, and the first failure. */
final class Acknowledgements implements Callback {
  // The producer's I/O thread writes these, and flush() orders that before they are read.
  private final List<Stretch> stretches = new ArrayList<>();
  private String topic = "";
  private int partition;
  private long from;
  private long to;

  private volatile @Nullable Exception failure;

  @SuppressWarnings("FutureReturnValueIgnored") // The callback takes the outcome.
  void send(Producer<byte[], byte[]> producer, ProducerRecord<byte[], byte[]> record) {
    throwFailure();
    producer.send(record, this);
  }

  /** Waits for all that was sent, and says where it lies, in order for each partition. */
  List<Stretch> await(Producer<byte[], byte[]> producer) {
    producer.flush();
    throwFailure();
    endStretch();
    return List.copyOf(stretches);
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
      endStretch();
      topic = record.topic();
      partition = record.partition();
      from = record.offset();
    }
    to = record.offset() + 1;
  }

  private void endStretch() {
    if (to > from) {
      stretches.add(new Stretch(new TopicPartition(topic, partition), from, to));
    }
    from = to;
  }

  private void throwFailure() {
    if (failure != null) {
      throw new KafkaException("Kafka did not take a result", failure);
    }
  }
}
