package io.tapline.cli;

import io.tapline.channel.Output;
import io.tapline.config.Settings;
import io.tapline.config.TaplineException;
import io.tapline.lab.report.Report;
import io.tapline.order.InMemoryChannels;
import io.tapline.recording.Recording;
import java.io.IOException;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import java.util.function.Consumer;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

/** Runs a recording through the job's own channel logic, with no Kafka or Flink. */
@Command(
    name = "replay",
    description =
        "Runs a recording through the filters. Results go to standard output as JSON Lines, and"
            + " rejects to standard error.")
final class ReplayCommand implements Callable<Integer> {
  @Parameters(
      paramLabel = "FILE",
      description = "CSV, JSON Lines, line protocol or binary blocks; - is standard input.")
  private String file = "-";

  @Mixin private ReportOption reportOption = new ReportOption();

  @Mixin private SettingsOptions options = new SettingsOptions();

  @Override
  public Integer call() throws IOException {
    Settings settings = options.load();
    Path page = reportOption.pageBeside(file).orElse(null);
    ReplayOutput output = new ReplayOutput(/* stopsWithReader= */ page == null);
    try {
      if (page == null) {
        replay(settings, output, output);
      } else {
        replayAndDraw(settings, output, page);
      }
    } catch (ReplayOutput.ReaderGone e) {
      return ExitCode.OK;
    }
    return ExitCode.OK;
  }

  private void replayAndDraw(Settings settings, ReplayOutput output, Path page) {
    Report report = new Report();
    InMemoryChannels channels = replay(settings, output, output.andThen(report));
    report.write(page, Recording.name(file), channels.byName());
  }

  private InMemoryChannels replay(
      Settings settings, ReplayOutput output, Consumer<Output> outputs) {
    InMemoryChannels channels =
        new InMemoryChannels(
            settings.models()::forChannel, settings.job().maxChannels(), outputs, output::advise);
    try {
      Recording.read(file, settings.input(), channels, output::flush);
    } finally {
      // What was read before a failure still has its results.
      channels.finish();
      output.finish();
    }
    if (!output.hasResults()) {
      throw new TaplineException(Recording.name(file) + " has no usable sample");
    }
    return channels;
  }
}
