package io.tapline.format;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.tapline.channel.Input;
import io.tapline.channel.Origin;
import io.tapline.channel.Timed;
import io.tapline.config.InputSettings;
import io.tapline.config.TaplineException;
import java.io.BufferedReader;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStreamReader;
import java.util.function.Consumer;

/** Reads a file of samples. */
public final class Recording {
  private Recording() {}

  /** Streams a file, or standard input for "-". */
  public static void read(String file, InputSettings settings, Consumer<Input> out) {
    RecordDecoder decoder = new RecordDecoder(settings);
    try (BufferedReader lines =
        new BufferedReader(
            new InputStreamReader(
                file.equals("-") ? System.in : new FileInputStream(file), UTF_8))) {
      long number = 0;
      for (String line = lines.readLine(); line != null; line = lines.readLine()) {
        decoder.decode(null, line.getBytes(UTF_8), Timed.NO_TIME, Origin.line(++number), out);
      }
    } catch (IOException e) {
      throw new TaplineException("cannot read " + e.getMessage(), e);
    }
  }
}
