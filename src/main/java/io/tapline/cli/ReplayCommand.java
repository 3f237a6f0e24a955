package io.tapline.cli;

import io.tapline.channel.Channels;
import io.tapline.config.Settings;
import io.tapline.format.OutputEncoder;
import io.tapline.format.Recording;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

/** Runs a recording through the job's channel logic, with no Kafka or Flink. */
@Command(name = "replay", description = "Runs a recording through the filters.")
final class ReplayCommand implements Callable<Integer> {
  @Parameters(paramLabel = "FILE", description = "The recording; - is standard input.")
  private String file = "-";

  @Mixin private SettingsOptions options = new SettingsOptions();

  @Override
  public Integer call() throws IOException {
    Settings settings = options.load();
    OutputEncoder encoder = new OutputEncoder();
    OutputStream out = new BufferedOutputStream(System.out);
    Channels channels =
        new Channels(
            settings.models()::forChannel,
            output -> {
              try {
                encoder.writeLine(
                    output, output instanceof io.tapline.channel.Reject ? System.err : out);
              } catch (IOException e) {
                throw new UncheckedIOException(e);
              }
            },
            (channel, advice) -> System.err.println(OutputEncoder.quote(channel) + ": " + advice));
    Recording.read(file, settings.input(), channels);
    channels.finish();
    out.flush();
    return 0;
  }
}
