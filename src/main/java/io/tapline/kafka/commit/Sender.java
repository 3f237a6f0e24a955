package io.tapline.kafka.commit;

import java.util.List;
import org.apache.kafka.clients.producer.ProducerRecord;

/** One Kafka producer. */
public interface Sender extends AutoCloseable {
  void begin();

  void send(ProducerRecord<byte[], byte[]> record);

  /** Waits for what was sent since the last call, and says where it lies, in order of sending. */
  List<OffsetRange> flush();

  void commit();

  /** Aborts a transaction that is still open. */
  @Override
  void close();
}
