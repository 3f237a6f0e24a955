package io.tapline.cli;

import io.tapline.config.Settings;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The two options through which every command takes settings. */
final class SettingsOptions {
  @Option(names = "--config", paramLabel = "FILE.yaml", description = "A settings file.")
  private @Nullable Path file;

  @Option(
      names = "--set",
      paramLabel = "KEY=VALUE",
      description = "One setting, its value in YAML. May be repeated, and wins over the file.")
  private List<String> assignments = new ArrayList<>();

  /** The user's settings, under any assignments that the command insists on. */
  Settings load(String... forced) {
    return Settings.load(file, Stream.concat(assignments.stream(), Stream.of(forced)).toList());
  }
}
