package io.tapline.bench.job;

import io.tapline.local.LocalFlink;
import java.util.Map;
import java.util.Properties;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.connector.base.DeliveryGuarantee;
import org.apache.flink.connector.kafka.sink.KafkaRecordSerializationSchema;
import org.apache.flink.connector.kafka.sink.KafkaSink;
import org.apache.flink.connector.kafka.source.KafkaSource;
import org.apache.flink.connector.kafka.source.reader.deserializer.KafkaRecordDeserializationSchema;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;

/** Flink's own Kafka source and exactly-once sink, with the client settings that Tapline uses. */
record StockEnds(String servers, String input, String output) {
  static final Map<String, String> CLIENT_SETTINGS =
      Map.of(
          "max.poll.records",
          "2000",
          "max.partition.fetch.bytes",
          "4194304",
          "receive.buffer.bytes",
          "1048576",
          "send.buffer.bytes",
          "1048576",
          "batch.size",
          "786432",
          "linger.ms",
          "50",
          "transaction.timeout.ms",
          "900000");

  StockEnds(String[] args) {
    this(args[0], args[1], args[2]);
  }

  static Configuration options() {
    return LocalFlink.options(
        Map.of(
            "parallelism.default", "1",
            "restart-strategy.type", "none",
            "pipeline.object-reuse", "true",
            "execution.checkpointing.interval", "10s",
            "execution.checkpointing.dir", "file://" + System.getProperty("java.io.tmpdir")));
  }

  <T> DataStream<T> read(KafkaRecordDeserializationSchema<T> decoder) {
    var source =
        KafkaSource.<T>builder()
            .setBootstrapServers(servers)
            .setTopics(input)
            .setProperties(properties())
            .setDeserializer(decoder)
            .build();
    return StreamExecutionEnvironment.createLocalEnvironment(1, options())
        .fromSource(source, WatermarkStrategy.noWatermarks(), "input");
  }

  <T> void writeAndRun(DataStream<T> stream, KafkaRecordSerializationSchema<T> encoder)
      throws Exception {
    stream.sinkTo(
        KafkaSink.<T>builder()
            .setBootstrapServers(servers)
            .setKafkaProducerConfig(properties())
            .setDeliveryGuarantee(DeliveryGuarantee.EXACTLY_ONCE)
            .setTransactionalIdPrefix(output)
            .setRecordSerializer(encoder)
            .build());
    stream.getExecutionEnvironment().execute();
  }

  private static Properties properties() {
    Properties properties = new Properties();
    properties.putAll(CLIENT_SETTINGS);
    return properties;
  }
}
