package io.tapline.cli;

import io.tapline.channel.Channel;
import io.tapline.channel.Output;
import io.tapline.config.Settings;
import io.tapline.flink.Tapline;
import io.tapline.lab.SimulatedSensors;
import io.tapline.lab.report.Report;
import io.tapline.local.LocalBroker;
import io.tapline.local.LocalJob;
import io.tapline.local.SavedState;
import io.tapline.local.StoredSnapshot;
import io.tapline.watch.WatchServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import org.apache.flink.util.FileUtils;
import org.apache.kafka.common.errors.InterruptException;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "demo",
    description = "Runs simulated sensors through a real Kafka and the real job, and sums up.")
final class DemoCommand implements Callable<Integer> {
  private static final int SAMPLES_EACH = 5000;
  private static final long SAMPLE_MILLIS = 100;
  private static final long METER_MILLIS = 3_600_000;
  private static final int PARTITIONS = 4;

  @Mixin private SettingsOptions options = new SettingsOptions();

  @Option(names = "--keep", description = "Stay up afterwards, to take your own samples.")
  private boolean keep;

  @Mixin private ReportOption reportOption = new ReportOption();

  @Override
  public Integer call() throws IOException, InterruptedException {
    options.load();
    Path report = reportOption.page().orElse(null);
    StopSignal signal = new StopSignal();
    Path folder = Files.createTempDirectory("tapline-demo");
    System.err.println("starting Kafka");
    try (LocalBroker broker = LocalBroker.start(0, folder, PARTITIONS, Map.of())) {
      Settings settings =
          options.load(
              "kafka.servers=" + broker.address(),
              "job.state-dir='" + folder.resolve("state").toString().replace("'", "''") + "'",
              "job.checkpoint-interval=1s",
              SimulatedSensors.GROUPS);
      try (SensorFeed feed = new SensorFeed(settings.kafka(), 1)) {
        demonstrate(settings, feed, report, signal);
      }
    } finally {
      FileUtils.deleteDirectory(folder.toFile());
    }
    return ExitCode.OK;
  }

  private void demonstrate(
      Settings settings, SensorFeed feed, @Nullable Path report, StopSignal signal)
      throws IOException, InterruptedException {
    long now = System.currentTimeMillis();
    sendThePast(feed, now);
    System.err.println("starting Flink");
    Path savepoint;
    try (LocalJob job = LocalJob.start(settings, false)) {
      savepoint = new JobWatch(job).run(signal, true);
    }
    List<Output> results = DemoResults.read(settings.kafka());
    System.out.print(DemoResults.table(results));
    System.out.print(DemoResults.episodes(results));
    if (report != null) {
      draw(results, settings, savepoint, report);
    }
    if (keep) {
      Thread sender = Thread.ofVirtual().start(() -> sendFrom(now, feed, signal));
      try {
        stayUp(settings, signal);
      } finally {
        sender.interrupt();
        sender.join();
      }
    }
  }

  private static void sendThePast(SensorFeed feed, long now) {
    for (long ago = SAMPLES_EACH - 1; ago >= 0; ago--) {
      feed.step(now - ago * SAMPLE_MILLIS, now - ago * METER_MILLIS);
    }
    feed.flush();
    System.err.println("sent " + feed.sent() + " samples of simulated sensors");
  }

  /** The sensors go on from where they were, so that the live page has something to show. */
  private static void sendFrom(long start, SensorFeed feed, StopSignal signal) {
    try {
      for (long time = start + SAMPLE_MILLIS;
          !signal.await(time - System.currentTimeMillis());
          time += SAMPLE_MILLIS) {
        feed.step(time, time - (time - start) % METER_MILLIS);
      }
    } catch (InterruptedException | InterruptException _) {
      Thread.currentThread().interrupt();
    }
  }

  private static void draw(List<Output> results, Settings settings, Path savepoint, Path file)
      throws IOException {
    Map<String, Channel> channels = new HashMap<>();
    SavedState.readChannels(
        StoredSnapshot.newestIn(savepoint).orElseThrow(),
        Tapline.DEFAULT_UID,
        (name, state) ->
            channels.put(name, Channel.restore(state, settings.models().forChannel(name))));
    Report page = new Report();
    results.forEach(page);
    page.write(file, "Tapline demo", settings.input().timeZone(), channels);
    System.err.println("wrote " + file);
  }

  private static void stayUp(Settings settings, StopSignal signal)
      throws IOException, InterruptedException {
    var kafka = settings.kafka();
    try (LocalJob job = LocalJob.start(settings, false);
        WatchServer page =
            new WatchServer(
                settings, new InetSocketAddress(InetAddress.ofLiteral("127.0.0.1"), 0))) {
      System.out.printf(
          """

          The job is running, on Kafka at %1$s. Ctrl-C ends it.
          Watch it:          %5$s
          Send a sample:     echo 'p7|{"value":71.5}' | kcat -P -b %1$s -t %2$s -K '|'
          Read the results:  kcat -C -b %1$s -t %3$s -o -1
          Read the alarms:   kcat -C -b %1$s -t %4$s
          """,
          kafka.servers(), kafka.inputs().get(0), kafka.output(), kafka.alarms(), page.url());
      new JobWatch(job).run(signal, false);
    }
  }
}
