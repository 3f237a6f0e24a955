package io.tapline.cli;

import io.tapline.channel.Forecast;
import io.tapline.channel.Output;
import io.tapline.config.Models;
import io.tapline.config.SettingsException;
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

/** The option through which a replay writes its forecasts. */
final class ForecastsOption {
  private static final String WHAT = "the forecasts";

  @Option(
      names = "--forecasts",
      paramLabel = "FILE",
      description = "Also write the forecasts that model.forecast asks for, as JSON Lines.")
  private @Nullable Path file;

  /** Whether a file is wanted. Refuses one that cannot be written before the work starts. */
  boolean isWantedBeside(RecordingOptions recording, Models models) throws IOException {
    if (file == null) {
      return false;
    }
    if (!models.hasForecasts()) {
      throw new SettingsException(
          "--forecasts needs a horizon, such as --set model.forecast.horizon=24h");
    }
    recording.claimFile(file, "--forecasts", WHAT);
    return true;
  }

  /** Null if no file is wanted. */
  @Nullable ForecastFile open() throws IOException {
    return file == null ? null : new ForecastFile(file);
  }

  /** Takes every output, and keeps the forecasts. */
  static final class ForecastFile implements Consumer<Output>, Closeable {
    private final OutputEncoder encoder = new OutputEncoder();
    private final Path path;
    private final OutputStream out;

    private ForecastFile(Path path) throws IOException {
      this.path = path;
      out = new BufferedOutputStream(Files.newOutputStream(path));
    }

    @Override
    public void accept(Output output) {
      try {
        if (output instanceof Forecast) {
          encoder.writeLine(output, out);
          // Whoever follows a live pipe's forecasts must not wait for a buffer to fill.
          out.flush();
        }
      } catch (IOException e) {
        throw new TaplineException(
            "cannot write " + WHAT + " to " + path + ": " + e.getMessage(), e);
      }
    }

    @Override
    public void close() throws IOException {
      out.close();
    }
  }
}
