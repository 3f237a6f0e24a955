package io.tapline.bench.job;

import java.util.Arrays;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.api.java.tuple.Tuple2;
import org.apache.flink.connector.kafka.source.reader.deserializer.KafkaRecordDeserializationSchema;
import org.apache.flink.util.Collector;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.producer.ProducerRecord;

/**
 * Copies bytes from topic to topic through a keyBy: what Kafka and Flink cost with no work to do.
 */
final class PassThroughJob {
  private PassThroughJob() {}

  public static void main(String[] args) throws Exception {
    StockEnds ends = new StockEnds(args);
    String output = ends.output();
    ends.writeAndRun(
        ends.read(new Bytes()).keyBy(record -> Arrays.hashCode(record.f0), Types.INT),
        (record, context, time) -> new ProducerRecord<>(output, record.f0, record.f1));
  }

  private static final class Bytes
      implements KafkaRecordDeserializationSchema<Tuple2<byte[], byte[]>> {
    private static final long serialVersionUID = 1;

    @Override
    public void deserialize(
        ConsumerRecord<byte[], byte[]> record, Collector<Tuple2<byte[], byte[]>> out) {
      out.collect(Tuple2.of(record.key(), record.value()));
    }

    @Override
    public TypeInformation<Tuple2<byte[], byte[]>> getProducedType() {
      return Types.TUPLE(Types.PRIMITIVE_ARRAY(Types.BYTE), Types.PRIMITIVE_ARRAY(Types.BYTE));
    }
  }
}
