package io.tapline.bench.job;

import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.util.Map;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.api.common.functions.OpenContext;
import org.apache.flink.api.common.serialization.AbstractDeserializationSchema;
import org.apache.flink.api.common.serialization.SerializationSchema;
import org.apache.flink.api.common.state.ValueState;
import org.apache.flink.api.common.state.ValueStateDescriptor;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.connector.base.DeliveryGuarantee;
import org.apache.flink.connector.kafka.sink.KafkaRecordSerializationSchema;
import org.apache.flink.connector.kafka.sink.KafkaSink;
import org.apache.flink.connector.kafka.source.KafkaSource;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.streaming.api.functions.KeyedProcessFunction;
import org.apache.flink.util.Collector;

/**
 * The job a competent engineer writes from Flink's documentation: 32-tap GD with eta 0.001 on each
 * channel's own past, exactly-once. Arguments: SERVERS INPUT OUTPUT.
 */
@SuppressWarnings("serial")
public class TextbookJob {
  private static final ObjectMapper JSON = new ObjectMapper();
  private static final int TAPS = 32;
  private static final int WINDOW = 100;
  private static final double ETA = 0.001;

  public static class Sample {
    public String channel;
    public long ts;
    public double value;
  }

  public static class Result {
    public String channel;
    public long n, ts;
    public double value, prediction, residual, mse, score;
    public boolean alarm;
  }

  public static class Filter {
    public double[] weights = new double[TAPS],
        past = new double[TAPS],
        squares = new double[WINDOW];
    public double sum;
    public long n;
  }

  public static class Parse extends AbstractDeserializationSchema<Sample> {
    @Override
    public Sample deserialize(byte[] bytes) throws IOException {
      return JSON.readValue(bytes, Sample.class);
    }
  }

  public static class Adapt extends KeyedProcessFunction<String, Sample, Result> {
    private transient ValueState<Filter> state;

    @Override
    public void open(OpenContext context) {
      state = getRuntimeContext().getState(new ValueStateDescriptor<>("filter", Filter.class));
    }

    @Override
    public void processElement(Sample sample, Context context, Collector<Result> out)
        throws IOException {
      Filter filter = state.value();
      if (filter == null) filter = new Filter();
      Result result = new Result();
      for (int i = 0; i < TAPS; i++) result.prediction += filter.weights[i] * filter.past[i];
      double error = sample.value - result.prediction;
      for (int i = 0; i < TAPS; i++) filter.weights[i] += 2 * ETA * error * filter.past[i];
      System.arraycopy(filter.past, 0, filter.past, 1, TAPS - 1);
      filter.past[0] = sample.value;
      int slot = (int) (filter.n++ % WINDOW);
      filter.sum += error * error - filter.squares[slot];
      filter.squares[slot] = error * error;
      state.update(filter);
      result.channel = sample.channel;
      result.n = filter.n;
      result.ts = sample.ts;
      result.value = sample.value;
      result.residual = error;
      result.mse = filter.sum / Math.min(filter.n, WINDOW);
      result.score = Math.abs(error) / Math.sqrt(result.mse + 1e-300);
      result.alarm = result.score > 5;
      out.collect(result);
    }
  }

  public static class Key implements SerializationSchema<Result> {
    @Override
    public byte[] serialize(Result result) {
      return result.channel.getBytes(StandardCharsets.UTF_8);
    }
  }

  public static class Format implements SerializationSchema<Result> {
    @Override
    public byte[] serialize(Result result) {
      try {
        return JSON.writeValueAsBytes(result);
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
  }

  public static void main(String[] args) throws Exception {
    var env =
        StreamExecutionEnvironment.createLocalEnvironment(
            1,
            Configuration.fromMap(
                Map.of(
                    "execution.checkpointing.interval",
                    "10s",
                    "restart-strategy.type",
                    "none",
                    "state.backend.type",
                    System.getProperty("backend", "hashmap"),
                    "execution.checkpointing.dir",
                    Files.createTempDirectory("textbook").toUri().toString(),
                    "taskmanager.memory.managed.size",
                    "512m",
                    "rest.bind-address",
                    "127.0.0.1",
                    "jobmanager.bind-host",
                    "127.0.0.1")));
    var source =
        KafkaSource.<Sample>builder()
            .setBootstrapServers(args[0])
            .setTopics(args[1])
            .setValueOnlyDeserializer(new Parse())
            .build();
    var sink =
        KafkaSink.<Result>builder()
            .setBootstrapServers(args[0])
            .setDeliveryGuarantee(DeliveryGuarantee.EXACTLY_ONCE)
            .setTransactionalIdPrefix("textbook-" + args[2])
            .setProperty("transaction.timeout.ms", "900000")
            .setRecordSerializer(
                KafkaRecordSerializationSchema.<Result>builder()
                    .setTopic(args[2])
                    .setKeySerializationSchema(new Key())
                    .setValueSerializationSchema(new Format())
                    .build())
            .build();
    env.fromSource(source, WatermarkStrategy.noWatermarks(), "samples")
        .keyBy(sample -> sample.channel)
        .process(new Adapt())
        .sinkTo(sink);
    env.execute("textbook");
  }
}
