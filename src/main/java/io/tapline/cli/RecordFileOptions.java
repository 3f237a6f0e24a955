package io.tapline.cli;

import io.tapline.channel.Alarm;
import io.tapline.channel.Forecast;
import io.tapline.channel.Output;
import io.tapline.config.Models;
import io.tapline.config.OutputSettings;
import io.tapline.config.TaplineException;
import io.tapline.format.output.OutputEncoder;
import java.io.BufferedOutputStream;
import java.io.Closeable;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options through which a replay writes what the job would send to topics of their own. */
final class RecordFileOptions {
  private static final String ALARMS = "the alarms";
  private static final String FORECASTS = "the forecasts";

  @Option(
      names = "--alarms",
      paramLabel = "FILE",
      description = "Also write the episodes as they open, worsen and close, as JSON Lines.")
  private @Nullable Path alarms;

  @Option(
      names = "--forecasts",
      paramLabel = "FILE",
      description = "Also write the forecasts that model.forecast asks for, as JSON Lines.")
  private @Nullable Path forecasts;

  /** Whether a file is wanted. Refuses one that cannot be written before the work starts. */
  boolean isWantedBeside(RecordingOptions recording) throws IOException {
    if (alarms != null) {
      recording.claimFile(alarms, "--alarms", ALARMS);
    }
    if (forecasts != null) {
      recording.claimFile(forecasts, "--forecasts", FORECASTS);
    }
    return alarms != null || forecasts != null;
  }

  /** Names what the settings ask for that would show only in a file that is not wanted. */
  void warnOfOmissions(Models models, Consumer<String> warnings) {
    if (models.hasForecasts() && forecasts == null) {
      warnings.accept("forecasts are left out; --forecasts FILE writes them");
    }
    if (models.watchesSilence() && alarms == null) {
      warnings.accept("alarms for silence are left out; --alarms FILE writes them");
    }
  }

  /** Null if no file is wanted. */
  @Nullable RecordFile openAlarms(OutputSettings settings) throws IOException {
    return alarms == null ? null : new RecordFile(alarms, Alarm.class, ALARMS, settings);
  }

  /** Null if no file is wanted. */
  @Nullable RecordFile openForecasts(OutputSettings settings) throws IOException {
    return forecasts == null
        ? null
        : new RecordFile(forecasts, Forecast.class, FORECASTS, settings);
  }

  /** Takes every output, and keeps those of one kind. */
  static final class RecordFile implements Consumer<Output>, Closeable {
    private final OutputEncoder encoder;
    private final Path path;
    private final Class<? extends Output> kind;
    private final String what;
    private final OutputStream out;
    private boolean empty = true;

    private RecordFile(
        Path path, Class<? extends Output> kind, String what, OutputSettings settings)
        throws IOException {
      encoder = new OutputEncoder(settings);
      this.path = path;
      this.kind = kind;
      this.what = what;
      out = new BufferedOutputStream(Files.newOutputStream(path));
    }

    @Override
    public void accept(Output output) {
      try {
        if (kind.isInstance(output)) {
          empty = false;
          encoder.writeLine(output, out);
          // Whoever follows a live pipe's records must not wait for a buffer to fill.
          out.flush();
        }
      } catch (IOException e) {
        throw new TaplineException(
            "cannot write " + what + " to " + path + ": " + e.getMessage(), e);
      }
    }

    boolean isEmpty() {
      return empty;
    }

    @Override
    public void close() throws IOException {
      out.close();
    }
  }
}
