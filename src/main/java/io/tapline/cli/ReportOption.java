package io.tapline.cli;

import io.tapline.config.TaplineException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The option through which a command draws its results. */
final class ReportOption {
  @Option(
      names = "--report",
      paramLabel = "FILE.html",
      description = "Also draw each channel on one page.")
  private @Nullable Path page;

  /** Where to draw, if anywhere. Refuses a page that cannot be written before the work starts. */
  Optional<Path> page() throws IOException {
    if (page != null) {
      Path folder = page.toAbsolutePath().resolveSibling(".");
      if (Files.isDirectory(page) || !Files.isWritable(Files.exists(page) ? page : folder)) {
        throw new TaplineException("cannot write the report to " + page);
      }
    }
    return Optional.ofNullable(page);
  }

  /** The same, for a command that reads a recording. */
  Optional<Path> pageBeside(String recording) throws IOException {
    Path input = Path.of(recording);
    if (page != null
        && Files.exists(page)
        && Files.exists(input)
        && Files.isSameFile(page, input)) {
      throw new TaplineException("the report would overwrite the recording " + recording);
    }
    return page();
  }
}
