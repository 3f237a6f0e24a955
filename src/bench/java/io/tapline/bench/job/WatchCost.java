package io.tapline.bench.job;

import io.tapline.testing.Child;
import io.tapline.testing.Http;
import io.tapline.testing.Kafka;
import io.tapline.testing.Readings;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import java.util.stream.IntStream;

/** What {@code watch} takes for 100,000 channels, each of which has an open alarm. */
public record WatchCost(Kafka kafka, Path folder) {
  private static final int CHANNELS = 100_000;
  private static final int STEPS = 40;

  public void print() throws IOException {
    kafka.create("watched", 4);
    kafka.create("watched-alarms", 4);
    kafka.send(IntStream.range(0, CHANNELS).mapToObj(c -> Kafka.keyed("watched-alarms", alarm(c))));
    sendResults(0);
    System.out.println("| `watch` on 100,000 channels | |");
    System.out.println("|---|--:|");
    long start = System.nanoTime();
    try (Child watch =
        Child.tapline(
                folder,
                "watch",
                "--port=0",
                "--set=job.name=watched",
                "--set=kafka={servers: '%s', output: watched}".formatted(kafka.servers()))
            .prints("http")) {
      int port = URI.create(watch.out().strip()).getPort();
      await(port, "/overview", "\"openCount\":100000,\"channelCount\":100000");
      printSince(start, "From its start to every channel and alarm");
      Child.until("the end", () -> Http.text(port, "/overview").contains("\"behind\":0"));
      start = System.nanoTime();
      await(port, "/channel?name=plant/line-7", "\"searching\":false");
      printSince(start, "A channel's history, among 4 million results");
      start = System.nanoTime();
      Http.text(port, "/overview");
      printSince(start, "The overview");
      sendResults(STEPS);
      await(port, "/overview", "\"behind\":0");
      String status = Files.readString(Path.of("/proc", "" + watch.handle().pid(), "status"));
      long kilobytes = Long.parseLong(status.replaceFirst("(?s).*VmHWM:\\s*(\\d+).*", "$1"));
      System.out.printf(
          "| Most memory of the process, after 4 million more | %d MB |%n", kilobytes / 1024);
    }
  }

  private static void await(int port, String path, String text) {
    Child.until(text, () -> Http.text(port, path).contains(text));
  }

  private static void printSince(long start, String what) {
    System.out.printf(
        Locale.ROOT, "| %s | %.2f s |%n", what, (double) (System.nanoTime() - start) / 1e9);
  }

  private void sendResults(int after) {
    kafka.send(
        IntStream.range(0, CHANNELS * STEPS)
            .mapToObj(i -> Kafka.keyed("watched", result(i % CHANNELS, after + 1 + i / CHANNELS))));
  }

  private static String result(int channel, int n) {
    return """
    {"channel":"plant/line-%d","n":%d,"ts":%d,"value":71.75,"prediction":71.51234567890123,\
    "residual":0.23765432109877,"mse":0.06251234567890123,"score":0.512,"alarm":false,\
    "lower":71.1234,"upper":71.9876,"severity":0.123}\
    """
        .formatted(channel, n, Readings.START + 1000L * n);
  }

  private static String alarm(int channel) {
    return """
    {"channel":"plant/line-%1$d","id":"plant/line-%1$d@9","state":"open","n":9,"ts":%2$d,\
    "reason":"shift","severity":%3$d,"value":1,"expected":0}\
    """
        .formatted(channel, Readings.START, 1 + channel * 31 % 97);
  }
}
