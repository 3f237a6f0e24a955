package io.tapline.kafka.sink;

import java.util.List;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;

/** At least once: records are visible at once, and a crash repeats those since the checkpoint. */
final class PromptWriter implements Writer {
  private final Producer<byte[], byte[]> producer;
  private Acknowledgements acknowledgements = new Acknowledgements();

  PromptWriter(Destination destination) {
    producer = destination.promptProducer();
  }

  @Override
  public void send(ProducerRecord<byte[], byte[]> record) {
    acknowledgements.send(producer, record);
  }

  @Override
  public List<Receipt> prepare(long checkpointId) {
    acknowledgements.await(producer);
    acknowledgements = new Acknowledgements();
    return List.of();
  }

  @Override
  public void commit(long checkpointId) {}

  @Override
  public void close() {
    producer.close(CLOSE_TIMEOUT);
  }
}
