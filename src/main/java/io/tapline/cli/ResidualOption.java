package io.tapline.cli;

import io.tapline.config.SettingsException;
import io.tapline.recording.Recording;
import io.tapline.recording.wav.ResidualWav;
import java.io.IOException;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The option through which a replay writes its residuals as sound. */
final class ResidualOption {
  private static final String WHAT = "the residual";

  @Option(
      names = "--residual",
      paramLabel = "FILE.wav",
      description = "Also write a WAV recording's residuals as a WAV file.")
  private @Nullable Path file;

  /** Whether a file is wanted. Refuses one that cannot be written before the work starts. */
  boolean isWantedBeside(RecordingOptions recording) throws IOException {
    if (file == null) {
      return false;
    }
    if (file.toString().equals("-")) {
      throw new SettingsException("--residual needs a file; standard output has the results");
    }
    recording.claim(file, WHAT);
    OutputFile.requireWritable(file, WHAT);
    return true;
  }

  /** Null if no file is wanted. */
  @Nullable ResidualWav open(Recording recording) throws IOException {
    return file == null ? null : new ResidualWav(file, recording.wav("--residual"));
  }
}
