package io.tapline.cli;

import io.tapline.config.SettingsException;
import io.tapline.local.LocalBroker;
import java.io.IOException;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "broker",
    description = "Runs a one-node Kafka on loopback, for trials. Prints \"ready\" once it is.",
    showDefaultValues = true)
final class BrokerCommand implements Callable<Integer> {
  private static final int MAX_PORT = 65_535;

  @Mixin private SettingsOptions options = new SettingsOptions();

  @Option(names = "--port", paramLabel = "P", description = "The port on 127.0.0.1.")
  private int port = 9092;

  @Option(names = "--data", paramLabel = "DIR", description = "Where the topics are kept.")
  private Path data = Path.of("tapline-broker");

  @Option(names = "--partitions", paramLabel = "N", description = "Of each new topic.")
  private int partitions = 4;

  @Option(
      names = "--property",
      paramLabel = "KEY=VALUE",
      showDefaultValue = picocli.CommandLine.Help.Visibility.NEVER,
      description = "A broker property. May be repeated.")
  private Map<String, String> properties = new LinkedHashMap<>();

  @Override
  public Integer call() throws IOException, InterruptedException {
    options.load();
    if (port < 0 || port > MAX_PORT || partitions < 1) {
      throw new SettingsException("--port must be from 0 to 65535, and --partitions at least 1");
    }
    StopSignal signal = new StopSignal();
    try (LocalBroker broker = LocalBroker.start(port, data, partitions, properties)) {
      System.err.println("Kafka listens on " + broker.address());
      System.out.println("ready");
      signal.await();
    }
    return ExitCode.OK;
  }
}
