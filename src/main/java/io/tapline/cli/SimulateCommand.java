package io.tapline.cli;

import io.tapline.config.SettingsException;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(name = "simulate", description = "Sends the demo's sensors to kafka.input, until Ctrl-C.")
final class SimulateCommand implements Callable<Integer> {
  @Mixin private SettingsOptions options = new SettingsOptions();

  @Option(
      names = "--rate",
      paramLabel = "HZ",
      description = "Samples a second of each sensor (default 100).")
  private double rate = 100;

  @Option(
      names = "--samples",
      paramLabel = "N",
      description = "Send so many of each sensor at once, ending at the present time, and stop.")
  private @Nullable Long samples;

  @Option(names = "--seed", paramLabel = "N", description = "Another seed gives other noise.")
  private long seed = 1;

  @Override
  public Integer call() throws InterruptedException {
    if (!(rate > 0 && Double.isFinite(rate)) || (samples != null && samples < 1)) {
      throw new SettingsException("--rate and --samples must be positive");
    }
    var kafka = options.load().kafka();
    StopSignal signal = new StopSignal();
    long steps = samples == null ? Long.MAX_VALUE : samples;
    long start = System.currentTimeMillis() - (samples == null ? 0 : millisOf(samples));
    SensorFeed feed = new SensorFeed(kafka, seed);
    try (feed) {
      System.err.println("sending to " + kafka.inputs().get(0) + " on " + kafka.servers());
      for (long step = 0; step < steps; step++) {
        long time = start + millisOf(step);
        if (signal.await(time - System.currentTimeMillis())) {
          break;
        }
        feed.step(time, time);
      }
    }
    System.err.println("sent " + feed.sent() + " samples");
    return ExitCode.OK;
  }

  private long millisOf(long steps) {
    return Math.round(steps * 1000.0 / rate);
  }
}
