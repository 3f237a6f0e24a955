package io.tapline.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.tapline.channel.Alarm;
import io.tapline.channel.Forecast;
import io.tapline.channel.Output;
import io.tapline.channel.Reject;
import io.tapline.config.OutputSettings;
import io.tapline.config.TaplineException;
import io.tapline.format.output.OutputEncoder;
import java.io.BufferedOutputStream;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.io.UncheckedIOException;
import java.util.function.Consumer;

/**
 * Writes a replay's results to standard output, and all else to standard error, in large pieces.
 */
final class ReplayOutput implements Consumer<Output> {
  private static final int BUFFER_BYTES = 1 << 16;

  private final OutputEncoder encoder;
  private final boolean stopsWithReader;
  private final PrintStream errors = new PrintStream(buffered(FileDescriptor.err), false, UTF_8);

  // Not System.out, which hides a full disk.
  private OutputStream results = buffered(FileDescriptor.out);
  private boolean hasResults;
  private long rejects;

  /** Whatever was reading the results, such as {@code head}, wants no more. */
  static final class ReaderGone extends UncheckedIOException {
    private static final long serialVersionUID = 1;

    private ReaderGone(IOException cause) {
      super(cause);
    }
  }

  ReplayOutput(OutputSettings settings, boolean stopsWithReader) {
    encoder = new OutputEncoder(settings);
    this.stopsWithReader = stopsWithReader;
  }

  @Override
  public void accept(Output output) {
    try {
      if (output instanceof Reject) {
        rejects++;
        encoder.writeLine(output, errors);
      } else if (!(output instanceof Forecast || output instanceof Alarm)) {
        hasResults = true;
        encoder.writeLine(output, results);
      }
    } catch (IOException e) {
      fail(e);
    }
  }

  void advise(String channel, String advice) {
    errors.println("tapline: channel " + OutputEncoder.quote(channel) + ": " + advice);
  }

  void warn(String warning) {
    errors.println("tapline: " + warning);
    errors.flush();
  }

  void flush() {
    errors.flush();
    try {
      results.flush();
    } catch (IOException e) {
      fail(e);
    }
  }

  void finish() {
    if (rejects > 0) {
      errors.println("tapline: " + rejects + " rejected");
    }
    flush();
  }

  boolean hasResults() {
    return hasResults;
  }

  private void fail(IOException e) {
    results = OutputStream.nullOutputStream();
    if (!isPipe()) {
      throw new TaplineException("cannot write results: " + e.getMessage(), e);
    }
    if (stopsWithReader) {
      throw new ReaderGone(e);
    }
  }

  /** Java has no exception of its own for a closed pipe, but only a pipe has no position. */
  private static boolean isPipe() {
    try {
      return new FileOutputStream(FileDescriptor.out).getChannel().position() < 0;
    } catch (IOException e) {
      return true;
    }
  }

  private static OutputStream buffered(FileDescriptor descriptor) {
    return new BufferedOutputStream(new FileOutputStream(descriptor), BUFFER_BYTES);
  }
}
