package io.tapline.cli;

import io.tapline.recording.Recording;
import io.tapline.recording.wav.ResidualWav;
import java.io.IOException;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The option through which a replay writes its residuals as sound. */
final class ResidualOption {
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
    recording.claimFile(file, "--residual", "the residual");
    return true;
  }

  /** Null if no file is wanted. */
  @Nullable ResidualWav open(Recording recording) throws IOException {
    return file == null ? null : new ResidualWav(file, recording.wav("--residual"));
  }
}
