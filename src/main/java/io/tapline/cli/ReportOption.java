package io.tapline.cli;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The option through which a command draws its results. */
final class ReportOption {
  private static final String WHAT = "the report";

  @Option(
      names = "--report",
      paramLabel = "FILE.html",
      description = "Also draw each channel on one page.")
  private @Nullable Path page;

  /** Where to draw, if anywhere. Refuses a page that cannot be written before the work starts. */
  Optional<Path> page() {
    if (page != null) {
      OutputFile.requireWritable(page, WHAT);
    }
    return Optional.ofNullable(page);
  }

  /** The same, for a command that reads a recording. */
  Optional<Path> pageBeside(RecordingOptions recording) throws IOException {
    recording.claim(page, WHAT);
    return page();
  }
}
