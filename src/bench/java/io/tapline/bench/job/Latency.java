package io.tapline.bench.job;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.tapline.config.Settings;
import io.tapline.kafka.Clients;
import io.tapline.testing.Child;
import io.tapline.testing.Kafka;
import io.tapline.testing.Readings;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;
import org.apache.kafka.common.IsolationLevel;

/**
 * The time from when a sample was due to be sent until a read_committed consumer has its result.
 */
public final class Latency {
  private static final int SAMPLES_PER_MILLI = 10;

  private static final int WARM_UP = 200_000;
  private static final int SHORT_RUN = 400_000;

  /** Takes in the change to vector code, at which a stall would show. */
  private static final int LONG_RUN = 1_400_000;

  private final Kafka kafka;
  private final Path folder;

  public Latency(Kafka kafka, Path folder) {
    this.kafka = kafka;
    this.folder = folder;
  }

  public void print() {
    System.out.println("| 10,000 samples/s | Median, ms | p99, ms | Most, ms |");
    System.out.println("|---|--:|--:|--:|");
    print("at-least-once", LONG_RUN);
    print("exactly-once", SHORT_RUN);
  }

  private void print(String delivery, int measured) {
    kafka.create(delivery + "-in", 4);
    kafka.create(delivery + "-out", 4);
    try (Child job =
        Child.tapline(
                folder,
                "run",
                "--set=job={name: %s, delivery: %s}".formatted(delivery, delivery),
                "--set=kafka={servers: '%s', input: %s-in, output: %s-out}"
                    .formatted(kafka.servers(), delivery, delivery))
            .prints("kernel")) {
      var sender = CompletableFuture.runAsync(() -> send(delivery + "-in", measured));
      long[] delays = receive(delivery + "-out", measured);
      sender.join();
      Arrays.sort(delays);
      System.out.printf(
          "| `%s` | %,d | %,d | %,d |%n",
          delivery, delays[measured / 2], delays[measured * 99 / 100], delays[measured - 1]);
    }
  }

  private void send(String topic, int measured) {
    long start = System.currentTimeMillis();
    kafka.send(
        IntStream.range(0, WARM_UP + measured)
            .mapToObj(i -> {
              long due = start + i / SAMPLES_PER_MILLI;
              LockSupport.parkNanos((due - System.currentTimeMillis()) * 1_000_000);
              return Kafka.keyed(topic, Readings.json("c" + i % 1000, due, Math.sin(i)));
            }));
  }

  private long[] receive(String topic, int measured) {
    long[] delays = new long[WARM_UP + measured];
    try (var consumer =
        Clients.consumer(
            Settings.of("kafka.servers=" + kafka.servers()).kafka(),
            IsolationLevel.READ_COMMITTED,
            Map.of())) {
      consumer.assign(kafka.partitions(topic));
      consumer.seekToBeginning(consumer.assignment());
      for (int count = 0; count < delays.length; ) {
        for (var record : consumer.poll(Duration.ofSeconds(1))) {
          String result = new String(record.value(), UTF_8);
          int from = result.indexOf("\"ts\":") + "\"ts\":".length();
          delays[count++] =
              System.currentTimeMillis()
                  - Long.parseLong(result, from, result.indexOf(',', from), 10);
        }
      }
    }
    return Arrays.copyOfRange(delays, WARM_UP, delays.length);
  }
}
