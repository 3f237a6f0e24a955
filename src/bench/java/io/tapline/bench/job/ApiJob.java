package io.tapline.bench.job;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.tapline.channel.Input;
import io.tapline.channel.Origin;
import io.tapline.config.Models;
import io.tapline.config.OutputSettings;
import io.tapline.config.Settings;
import io.tapline.flink.Tapline;
import io.tapline.format.KafkaRecord;
import io.tapline.format.input.RecordDecoder;
import io.tapline.format.output.OutputEncoder;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.connector.kafka.source.reader.deserializer.KafkaRecordDeserializationSchema;
import org.apache.flink.util.Collector;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.producer.ProducerRecord;

/** The Java API between Flink's own Kafka source and sink. */
final class ApiJob {
  static final String MODEL =
      "{rule: gd, taps: 32, eta: 0.001, mse-window: " + System.getProperty("window", "100") + "}";

  // One subtask, so one thread uses each.
  private static final RecordDecoder DECODER = new RecordDecoder(Settings.of(), _ -> {});
  private static final OutputEncoder ENCODER = new OutputEncoder(OutputSettings.DEFAULT);

  private ApiJob() {}

  public static void main(String[] args) throws Exception {
    StockEnds ends = new StockEnds(args);
    String output = ends.output();
    ends.writeAndRun(
        Tapline.with(Models.parse(MODEL)).process(ends.read(new Samples())).results(),
        (result, context, time) ->
            new ProducerRecord<>(output, result.channel().getBytes(UTF_8), ENCODER.encode(result)));
  }

  private static final class Samples implements KafkaRecordDeserializationSchema<Input> {
    private static final long serialVersionUID = 1;

    @Override
    public void deserialize(ConsumerRecord<byte[], byte[]> record, Collector<Input> out) {
      DECODER.decode(
          new KafkaRecord(record.key(), record.value(), record.timestamp(), Origin.NONE),
          out::collect);
    }

    @Override
    public TypeInformation<Input> getProducedType() {
      return Tapline.INPUT_TYPE;
    }
  }
}
