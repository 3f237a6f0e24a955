package io.tapline.testing;

import static java.util.stream.Collectors.joining;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The jars of the release that a Flink installation would also have. */
public final class FlinkJars {
  private static final Pattern NOT_FLINK =
      Pattern.compile(
          ".*(tapline|kafka|fastdouble|fastcsv|zstd|jose4j|picocli|options).*|jackson.*");

  private FlinkJars() {}

  public static String classPath() throws IOException {
    try (Stream<Path> files = Files.list(Child.RELEASE.resolve("lib"))) {
      return files
          .filter(file -> !NOT_FLINK.matcher(file.getFileName().toString()).matches())
          .map(Path::toString)
          .collect(joining(File.pathSeparator));
    }
  }
}
