package io.tapline.cli;

import io.tapline.config.InputSettings;
import io.tapline.config.SettingsException;
import io.tapline.config.TaplineException;
import io.tapline.recording.Recording;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The files that a command reads, and the check that it writes over none of them. */
final class RecordingOptions {
  @Parameters(
      paramLabel = "FILE",
      description =
          "CSV, JSON Lines, line protocol, Avro, binary blocks or WAV; - is standard input.")
  private String file = "-";

  @Option(
      names = "--x",
      paramLabel = "FILE.wav",
      description = "The reference signal of a WAV recording, such as the far end of an echo.")
  private @Nullable String reference;

  /** The files that the command will write, and what goes into each. */
  private final Map<Path, String> outputs = new HashMap<>();

  /** What to call the recording in a message. */
  String name() {
    return Recording.name(file);
  }

  Recording open(InputSettings settings, Runnable beforeWaiting) throws IOException {
    if (reference != null && isSame(path(file), path(reference))) {
      throw new SettingsException(
          "--x is the recording itself, which would predict it perfectly; to predict one of its"
              + " tracks from another, use --set input.x=2 instead");
    }
    return Recording.open(file, reference, settings, beforeWaiting);
  }

  /** Refuses an output that is also an input, or another output. */
  void claim(@Nullable Path output, String what) throws IOException {
    if (output == null) {
      return;
    }
    for (String input : new String[] {file, reference}) {
      if (input != null && isSame(output, path(input))) {
        throw new TaplineException(what + " would overwrite the recording " + output);
      }
    }
    for (Map.Entry<Path, String> other : outputs.entrySet()) {
      if (isSame(output, other.getKey())) {
        throw new TaplineException(what + " and " + other.getValue() + " are both " + output);
      }
    }
    outputs.put(output, what);
  }

  /** The same for the file of an option, which must also be one that can be written. */
  void claimFile(Path output, String option, String what) throws IOException {
    if (output.toString().equals("-")) {
      throw new SettingsException(option + " needs a file; standard output has the results");
    }
    claim(output, what);
    OutputFile.requireWritable(output, what);
  }

  /** Standard input may be a file too. */
  private static Path path(String input) {
    return Path.of(input.equals("-") ? "/dev/stdin" : input);
  }

  private static boolean isSame(Path one, Path other) throws IOException {
    return (Files.exists(one) && Files.exists(other))
        ? Files.isSameFile(one, other)
        : one.toAbsolutePath().normalize().equals(other.toAbsolutePath().normalize());
  }
}
