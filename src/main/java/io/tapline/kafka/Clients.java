package io.tapline.kafka;

import io.tapline.config.KafkaSettings;
import io.tapline.config.SettingsException;
import io.tapline.config.TaplineException;
import io.tapline.flink.runtime.Incurable;
import java.net.InetSocketAddress;
import java.util.Locale;
import java.util.Map;
import java.util.Properties;
import java.util.stream.Stream;
import org.apache.kafka.clients.CommonClientConfigs;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.common.IsolationLevel;
import org.apache.kafka.common.config.ConfigException;
import org.apache.kafka.common.security.JaasContext;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.apache.kafka.common.serialization.Deserializer;

/** Makes every Kafka client, so that {@code kafka.properties} reaches them all. */
public final class Clients {
  private static final int SOCKET_BUFFER_BYTES = 1 << 20;

  private Clients() {}

  /** The user's properties over the given defaults. */
  public static Properties properties(KafkaSettings kafka, Map<String, ?> defaults) {
    Properties properties = new Properties();
    defaults.forEach((key, value) -> properties.setProperty(key, value.toString()));
    properties.putAll(kafka.properties());
    properties.setProperty(CommonClientConfigs.BOOTSTRAP_SERVERS_CONFIG, kafka.servers());
    return properties;
  }

  /**
   * The first client of a command or of a part of the job.
   *
   * @throws SettingsException for a property that no client would take
   * @throws TaplineException if no broker's host can be found
   */
  public static Admin checkedAdmin(KafkaSettings kafka) {
    if (Stream.of(kafka.servers().split(",")).map(String::strip).allMatch(Clients::isUnknownHost)) {
      throw new TaplineException("no host in kafka.servers (" + kafka.servers() + ") can be found");
    }
    Properties properties =
        properties(
            kafka,
            Map.of(
                ProducerConfig.ENABLE_IDEMPOTENCE_CONFIG, true,
                ProducerConfig.KEY_SERIALIZER_CLASS_CONFIG, ByteArraySerializer.class.getName(),
                ProducerConfig.VALUE_SERIALIZER_CLASS_CONFIG, ByteArraySerializer.class.getName(),
                ConsumerConfig.KEY_DESERIALIZER_CLASS_CONFIG, ByteArrayDeserializer.class.getName(),
                ConsumerConfig.VALUE_DESERIALIZER_CLASS_CONFIG,
                    ByteArrayDeserializer.class.getName()));
    try {
      new ProducerConfig(properties);
      checkLogin(new ConsumerConfig(properties));
    } catch (ConfigException e) {
      throw new SettingsException("kafka.properties: " + e.getMessage());
    }
    return admin(kafka);
  }

  private static boolean isUnknownHost(String server) {
    return new InetSocketAddress(
            server.substring(0, server.lastIndexOf(':')).replaceFirst(".*://", ""), 0)
        .isUnresolved();
  }

  private static void checkLogin(ConsumerConfig config) {
    String protocol = config.getString(CommonClientConfigs.SECURITY_PROTOCOL_CONFIG);
    try {
      if (protocol.toUpperCase(Locale.ROOT).startsWith("SASL")) {
        JaasContext.loadClientContext(config.values());
      }
    } catch (RuntimeException e) {
      // Kafka quotes the part of an entry that it cannot parse, which may be the password.
      throw new SettingsException(
          "kafka.properties: sasl.jaas.config is missing or not of the form: Module required key=\"value\";");
    }
  }

  public static Admin admin(KafkaSettings kafka) {
    return Admin.create(properties(kafka, Map.of()));
  }

  /** As {@link #checkedAdmin}, ending the job if a property is wrong. */
  public static Admin adminOfJob(KafkaSettings kafka) {
    try {
      return checkedAdmin(kafka);
    } catch (SettingsException e) {
      throw Incurable.because(String.valueOf(e.getMessage()));
    }
  }

  /** A consumer for assigned partitions that throws rather than skip offsets that are gone. */
  public static Consumer<byte[], byte[]> consumer(
      KafkaSettings kafka, IsolationLevel isolation, Map<String, ?> defaults) {
    return consumer(kafka, isolation, defaults, new ByteArrayDeserializer());
  }

  /** Such a consumer, with its own way to copy keys and values. */
  public static Consumer<byte[], byte[]> consumer(
      KafkaSettings kafka,
      IsolationLevel isolation,
      Map<String, ?> defaults,
      Deserializer<byte[]> bytes) {
    Properties properties = properties(kafka, defaults);
    properties.putIfAbsent(ConsumerConfig.RECEIVE_BUFFER_CONFIG, SOCKET_BUFFER_BYTES);
    properties.putIfAbsent(ConsumerConfig.MAX_POLL_RECORDS_CONFIG, 2000);
    properties.put(ConsumerConfig.ISOLATION_LEVEL_CONFIG, isolation.toString());
    properties.put(ConsumerConfig.AUTO_OFFSET_RESET_CONFIG, "none");
    properties.put(ConsumerConfig.ENABLE_AUTO_COMMIT_CONFIG, false);
    properties.put(ConsumerConfig.ALLOW_AUTO_CREATE_TOPICS_CONFIG, false);
    return new KafkaConsumer<>(properties, bytes, bytes);
  }

  /** A producer whose retries neither double nor reorder records. */
  public static Producer<byte[], byte[]> producer(KafkaSettings kafka, Map<String, ?> defaults) {
    Properties properties = properties(kafka, defaults);
    properties.putIfAbsent(ProducerConfig.SEND_BUFFER_CONFIG, SOCKET_BUFFER_BYTES);
    // Explicit, so that a property which conflicts with it is refused instead of switching it off.
    properties.put(ProducerConfig.ENABLE_IDEMPOTENCE_CONFIG, true);
    return new KafkaProducer<>(properties, new ByteArraySerializer(), new ByteArraySerializer());
  }
}
