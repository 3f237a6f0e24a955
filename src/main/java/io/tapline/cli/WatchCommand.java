package io.tapline.cli;

import io.tapline.config.Settings;
import io.tapline.config.SettingsException;
import io.tapline.kafka.Clients;
import io.tapline.watch.AlertRelay;
import io.tapline.watch.Alertmanager;
import io.tapline.watch.WatchServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "watch",
    description = "Shows a running job's alarms and channels on a live page, until Ctrl-C.")
final class WatchCommand implements Callable<Integer> {
  private static final int MAX_PORT = 65_535;

  @Mixin private SettingsOptions options = new SettingsOptions();

  @Option(names = "--port", description = "The page's port (${DEFAULT-VALUE}); 0 takes a free one.")
  private int port = 8090;

  @Option(
      names = "--bind",
      paramLabel = "ADDRESS",
      description = "Listen here and not on loopback, as a container needs. The page has no login.")
  private InetAddress address = InetAddress.ofLiteral("127.0.0.1");

  @Option(
      names = "--alertmanager",
      paramLabel = "URL",
      defaultValue = "${env:TAPLINE_ALERTMANAGER}",
      description = "Also pass episodes on to this Alertmanager.")
  private @Nullable String alertmanager;

  @Override
  public Integer call() throws IOException, InterruptedException {
    if (port < 0 || port > MAX_PORT) {
      throw new SettingsException("--port must be from 0 to " + MAX_PORT);
    }
    Settings settings = options.load();
    Alertmanager receiver =
        alertmanager == null ? null : new Alertmanager(alertmanager, settings.job().name());
    Clients.checkedAdmin(settings.kafka()).close(Duration.ZERO);
    StopSignal signal = new StopSignal();
    try (WatchServer server = new WatchServer(settings, new InetSocketAddress(address, port));
        AlertRelay _ =
            receiver == null
                ? null
                : new AlertRelay(
                    settings,
                    receiver,
                    server.url(),
                    text -> System.err.println("tapline: " + text))) {
      System.out.println(server.url());
      signal.await();
    }
    return ExitCode.OK;
  }
}
