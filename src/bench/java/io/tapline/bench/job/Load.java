package io.tapline.bench.job;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import io.tapline.channel.Model;
import io.tapline.kafka.Topics;
import io.tapline.testing.Kafka;
import io.tapline.testing.Readings;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;
import org.apache.kafka.clients.producer.ProducerRecord;

/** The input topics: noisy sines to four decimals, from channels that take turns. */
enum Load {
  PLAIN(1000, 16_000_000, 1),
  NOISE(1000, 10_000_000, 1),
  HALF_HOURLY(1000, 10_000_000, 1),
  MACHINES(1000, 10_000_000, 1),
  ONE_CHANNEL(1, 10_000_000, 1),
  MILLION(1_000_000, 5_000_000, 1),
  SHORT_MILLION(1_000_000, 2_200_000, 1),
  PRIMED_MILLION(1_000_000, 16_000_000, 1),
  HUNDRED_THOUSAND(100_000, 6_000_000, 1),
  PRIMED_100K(100_000, 12_000_000, 1),
  SHORT(1000, 3_600_000, 1),
  SHORT_FLEET(300_000, 3_600_000, 1),
  THREE_MILLION(1000, 3_000_000, 1),
  THIRTEEN_MILLION(1000, 13_000_000, 1),
  UNKEYED(1000, 10_000_000, 1),
  TELEGRAF(1000, 10_000_000, 1),
  LINE_PROTOCOL(1000, 10_000_000, 1),
  AVRO(1000, 10_000_000, 1),
  PROTOBUF(1000, 10_000_000, 1),
  SPARKPLUG(1000, 10_000_000, 1),
  SMALL_MACHINES(1000, 10_000_000, 1),
  BIG_MACHINES(1024, 10_000_000, 1),
  JUNK(1000, 10_000_000, 1),
  JSON_BLOCKS(1000, 400_000, 256),
  BINARY_BLOCKS(1000, 1_000_000, 256);

  private static final Random RANDOM = new Random(1);
  private static final int PARTITIONS = 4;

  /** A primed channel starts with a block this long, which brings its state to full size. */
  private static final int PRIMER = Model.DEFAULT.mseWindow() + 1;

  private static final int BLOCK_HEADER_BYTES = 32;

  final int channels;
  final int records;
  final int samplesPerRecord;

  Load(int channels, int records, int samplesPerRecord) {
    this.channels = channels;
    this.records = records;
    this.samplesPerRecord = samplesPerRecord;
  }

  String topic() {
    return name().toLowerCase(Locale.ROOT);
  }

  void send(Kafka kafka) {
    kafka.create(topic(), PARTITIONS);
    kafka.send(IntStream.range(0, records).mapToObj(this::record));
  }

  /** Goes on after the last record, at a steady rate. */
  void sendLive(Kafka kafka, int perSecond, int seconds) {
    long start = System.nanoTime();
    kafka.send(
        IntStream.range(0, perSecond * seconds)
            .mapToObj(i -> {
              LockSupport.parkNanos(start + i * 1_000_000_000L / perSecond - System.nanoTime());
              return record(records + i);
            }));
  }

  void delete(Kafka kafka) {
    Topics.await(kafka.admin().deleteTopics(List.of(topic())).all());
  }

  boolean isPrimed() {
    return this == PRIMED_MILLION || this == PRIMED_100K;
  }

  private ProducerRecord<byte[], byte[]> record(int index) {
    int channel = index % channels;
    int step = index / channels;
    if (this == SPARKPLUG) {
      return BinaryRecords.sparkplug(topic(), channel, step == 0, time(step), value(channel, step));
    }
    byte[] payload =
        switch (this) {
          case BINARY_BLOCKS -> binary(channel, step);
          case AVRO -> BinaryRecords.avro("c" + channel, time(step), value(channel, step));
          case PROTOBUF -> BinaryRecords.protobuf("c" + channel, time(step), value(channel, step));
          default -> text(channel, step).getBytes(UTF_8);
        };
    return this == UNKEYED
        ? new ProducerRecord<>(topic(), RANDOM.nextInt(PARTITIONS), null, payload)
        : new ProducerRecord<>(topic(), ("c" + channel).getBytes(UTF_8), payload);
  }

  private String text(int channel, int step) {
    double value = value(channel, step);
    return switch (this) {
      case TELEGRAF ->
          "{\"fields\":{\"temp\":"
              + value
              + "},\"name\":\"pump\",\"tags\":{\"id\":\"c"
              + channel
              + "\"},\"timestamp\":"
              + time(step) / 1000
              + "}\n";
      case LINE_PROTOCOL ->
          "pump,id=c" + channel + " temp=" + value + " " + time(step) + "000000\n";
      case JUNK -> Readings.json("c" + channel, time(step), value).substring(0, 20 + step % 20);
      case NOISE -> Readings.json("c" + channel, time(step), value(channel, 0));
      case HALF_HOURLY ->
          Readings.json("c" + channel, time(1800 * step), value + 2 * (step % 48 / 16 % 2));
      case SMALL_MACHINES, MACHINES, BIG_MACHINES -> {
        int size = this == MACHINES ? 8 : this == BIG_MACHINES ? 128 : 4;
        yield Readings.json("m" + channel / size + "/s" + channel % size, time(step), value);
      }
      case JSON_BLOCKS -> jsonBlock(channel, step, samplesPerRecord);
      case PRIMED_MILLION, PRIMED_100K ->
          step == 0
              ? jsonBlock(channel, step, PRIMER)
              : Readings.json("c" + channel, time(step), value(channel, PRIMER + step - 1));
      default -> Readings.json("c" + channel, time(step), value);
    };
  }

  private static String jsonBlock(int channel, int step, int length) {
    String head =
        "{\"channel\":\"c" + channel + "\",\"ts\":" + time(step) + ",\"rate\":256,\"value\":[";
    return IntStream.range(0, length)
        .mapToObj(i -> "" + value(channel, step * length + i))
        .collect(joining(",", head, "]}"));
  }

  private byte[] binary(int channel, int step) {
    ByteBuffer block =
        ByteBuffer.allocate(BLOCK_HEADER_BYTES + Float.BYTES * samplesPerRecord)
            .order(ByteOrder.LITTLE_ENDIAN);
    block.put("TAPB".getBytes(UTF_8)).put((byte) 1).put((byte) Float.BYTES).putShort((short) 0);
    block.putLong(time(step)).putDouble(samplesPerRecord).putInt(samplesPerRecord).putInt(0);
    IntStream.range(0, samplesPerRecord)
        .forEach(i -> block.putFloat((float) value(channel, step * samplesPerRecord + i)));
    return block.array();
  }

  private static long time(int step) {
    return Readings.START + 1000L * step;
  }

  private static double value(int channel, int step) {
    return Math.round(1e4 * (Math.sin(0.05 * step + channel) + 0.1 * RANDOM.nextGaussian())) / 1e4;
  }
}
