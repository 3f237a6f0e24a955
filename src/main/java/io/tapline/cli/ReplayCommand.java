package io.tapline.cli;

import io.tapline.align.InMemoryAligner;
import io.tapline.channel.Output;
import io.tapline.cli.RecordFileOptions.RecordFile;
import io.tapline.config.Settings;
import io.tapline.config.SettingsException;
import io.tapline.config.TaplineException;
import io.tapline.lab.report.Report;
import io.tapline.order.InMemoryChannels;
import io.tapline.recording.Recording;
import io.tapline.recording.wav.ResidualWav;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.function.Consumer;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;

/** Runs a recording through the job's own channel logic, with no Kafka or Flink. */
@Command(
    name = "replay",
    description =
        "Runs a recording through the filters. Results go to standard output as JSON Lines, and"
            + " rejects to standard error.")
final class ReplayCommand implements Callable<Integer> {
  @Mixin private RecordingOptions input = new RecordingOptions();

  @Mixin private ResidualOption residualOption = new ResidualOption();

  @Mixin private RecordFileOptions recordFiles = new RecordFileOptions();

  @Mixin private ReportOption reportOption = new ReportOption();

  @Mixin private SettingsOptions options = new SettingsOptions();

  @Override
  public Integer call() throws IOException {
    Settings settings = options.load();
    Optional<Path> page = reportOption.pageBeside(input);
    boolean writesRecords = recordFiles.isWantedBeside(input);
    boolean writesFiles = residualOption.isWantedBeside(input) || writesRecords || page.isPresent();
    ReplayOutput output = new ReplayOutput(settings.output(), /* stopsWithReader= */ !writesFiles);
    recordFiles.warnOfOmissions(settings.models(), output::warn);
    Report report = new Report();
    try (Recording recording = input.open(settings.input(), output::flush);
        ResidualWav residual = residualOption.open(recording);
        RecordFile alarms = recordFiles.openAlarms(settings.output());
        RecordFile forecasts = recordFiles.openForecasts(settings.output())) {
      Consumer<Output> outputs = page.isPresent() ? output.andThen(report) : output;
      outputs = residual == null ? outputs : outputs.andThen(residual);
      outputs = alarms == null ? outputs : outputs.andThen(alarms);
      outputs = forecasts == null ? outputs : outputs.andThen(forecasts);
      InMemoryChannels channels = replay(recording, settings, output, outputs);
      if (residual != null) {
        residual.finish(output::warn);
      }
      // Known only now, since a set control in the recording may give one.
      if (forecasts != null && forecasts.isEmpty() && !settings.models().hasForecasts()) {
        throw new SettingsException(
            "--forecasts needs a horizon, such as --set model.forecast.horizon=24h");
      }
      page.ifPresent(
          path -> report.write(path, input.name(), settings.input().timeZone(), channels.byName()));
    } catch (ReplayOutput.ReaderGone e) {
      return ExitCode.OK;
    }
    return ExitCode.OK;
  }

  private InMemoryChannels replay(
      Recording recording, Settings settings, ReplayOutput output, Consumer<Output> outputs) {
    InMemoryChannels channels =
        new InMemoryChannels(
            settings.models(), settings.job().maxChannels(), outputs, output::advise);
    try {
      InMemoryAligner.read(
          inputs -> recording.read(inputs, output::warn),
          settings.groups(),
          settings.models().joins(),
          channels,
          output::advise);
    } finally {
      // What was read before a failure still has its results.
      channels.finish();
      output.finish();
    }
    if (!output.hasResults()) {
      throw new TaplineException(input.name() + " has no usable sample");
    }
    return channels;
  }
}
