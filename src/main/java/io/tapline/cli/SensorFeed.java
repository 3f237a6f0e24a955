package io.tapline.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.tapline.channel.Sample;
import io.tapline.config.KafkaSettings;
import io.tapline.config.SettingsException;
import io.tapline.config.TaplineException;
import io.tapline.filter.Shape;
import io.tapline.kafka.Clients;
import io.tapline.kafka.Topics;
import io.tapline.lab.SimulatedSensors;
import io.tapline.local.Causes;
import io.tapline.local.Preflight;
import java.util.Arrays;
import java.util.Map;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.jspecify.annotations.Nullable;

/** Sends the simulated sensors to the input topic, as JSON keyed by channel. */
final class SensorFeed implements AutoCloseable {
  private final SimulatedSensors sensors;
  private final String topic;
  private final Producer<byte[], byte[]> producer;
  private volatile @Nullable Exception failure;
  private long sent;
  private long lastMeterTime;

  /** Creates the topic if it is missing. */
  SensorFeed(KafkaSettings kafka, long seed) {
    if (kafka.inputs().isEmpty()) {
      throw new SettingsException("kafka.input must name the topic to send to; a pattern does not");
    }
    sensors = new SimulatedSensors(seed);
    topic = kafka.inputs().get(0);
    Preflight.withBroker(kafka, admin -> Topics.ensure(admin, Topics.withDefaults(topic)));
    producer = Clients.producer(kafka, Map.of());
  }

  /** Sends a sample of each sensor whose time has moved on; see {@link SimulatedSensors#next}. */
  @SuppressWarnings("FutureReturnValueIgnored") // The callback takes the outcome.
  void step(long time, long meterTime) {
    throwFailure();
    for (Sample sample : sensors.next(time, meterTime)) {
      if (sample.time() == lastMeterTime && sample.time() != time) {
        continue;
      }
      producer.send(
          new ProducerRecord<>(topic, sample.channel().getBytes(UTF_8), toJson(sample)),
          (record, error) -> failure = error == null ? failure : error);
      sent++;
    }
    lastMeterTime = meterTime;
  }

  /** Waits until the broker has every sample so far. */
  void flush() {
    producer.flush();
    throwFailure();
  }

  long sent() {
    return sent;
  }

  private static byte[] toJson(Sample sample) {
    ObjectNode json =
        JsonNodeFactory.instance
            .objectNode()
            .put("channel", sample.channel())
            .put("ts", sample.time());
    if (sample.shape().kind() == Shape.Kind.REFERENCE) {
      json.put("x", sample.x()[0]);
    } else if (sample.shape().kind() == Shape.Kind.REGRESSORS) {
      ArrayNode x = json.putArray("x");
      Arrays.stream(sample.x()).forEach(x::add);
    }
    return json.put("value", sample.value()).toString().getBytes(UTF_8);
  }

  private void throwFailure() {
    Exception error = failure;
    if (error != null) {
      throw new TaplineException("Kafka did not take a sample: " + Causes.root(error), error);
    }
  }

  /** Waits until the broker has every sample. */
  @Override
  public void close() {
    producer.close();
    throwFailure();
  }
}
