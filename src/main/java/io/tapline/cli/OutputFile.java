package io.tapline.cli;

import io.tapline.config.TaplineException;
import java.nio.file.Files;
import java.nio.file.Path;

/** Checks a file that is written at a command's end, before its work starts. */
final class OutputFile {
  private OutputFile() {}

  static void requireWritable(Path file, String what) {
    Path folder = file.toAbsolutePath().resolveSibling(".");
    if (Files.isDirectory(file) || !Files.isWritable(Files.exists(file) ? file : folder)) {
      throw new TaplineException("cannot write " + what + " to " + file);
    }
  }
}
