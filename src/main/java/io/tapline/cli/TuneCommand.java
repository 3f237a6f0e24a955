package io.tapline.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.tapline.channel.Reject;
import io.tapline.config.Settings;
import io.tapline.config.SettingsException;
import io.tapline.format.output.OutputEncoder;
import io.tapline.lab.report.Report;
import io.tapline.lab.tune.Tuning;
import io.tapline.recording.Recording;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Optional;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** Compares the rules on a recording, and prints the settings to use. */
@Command(
    name = "tune",
    description = "Compares the rules on a recording and prints the settings to use.")
final class TuneCommand implements Callable<Integer> {
  /** No recording is long enough for a rule to settle closer than this. */
  private static final double MIN_MISADJUSTMENT = 1e-6;

  @Mixin private RecordingOptions input = new RecordingOptions();

  @Option(
      names = "--misadjustment",
      paramLabel = "FRACTION",
      description = "How far above the least MSE each rule should settle (${DEFAULT-VALUE}).")
  private double misadjustment = 0.1;

  @Mixin private ReportOption reportOption = new ReportOption();

  @Mixin private SettingsOptions options = new SettingsOptions();

  private final Report report = new Report();
  private long rejects;

  @Override
  public Integer call() throws IOException {
    if (!(misadjustment >= MIN_MISADJUSTMENT && misadjustment < 1)) {
      throw new SettingsException(
          "--misadjustment must be from 1e-6 to below 1, such as 0.1 for 10%, not "
              + misadjustment);
    }
    Settings settings = options.load();
    Optional<Path> page = reportOption.pageBeside(input);
    Tuning tuning;
    try (Recording recording = input.open(settings.input(), () -> {})) {
      tuning =
          Tuning.of(
              inputs -> recording.read(inputs, text -> System.err.println("tapline: " + text)),
              settings.models(),
              misadjustment,
              this::reject);
    }
    if (rejects > 1) {
      System.err.println(rejects + " rejects in all; replay lists them");
    }
    // A settings file is UTF-8 whatever the terminal's locale.
    System.out.writeBytes(tuning.text().getBytes(UTF_8));
    System.out.flush();
    page.ifPresent(path ->
        report.write(
            path, "Tuning " + input.name(), settings.input().timeZone(), tuning.drawInto(report)));
    return ExitCode.OK;
  }

  private void reject(Reject reject) {
    report.accept(reject);
    if (rejects++ == 0) {
      System.err.println(
          "line "
              + reject.origin().position()
              + " is rejected: "
              + OutputEncoder.quote(reject.message()));
    }
  }
}
