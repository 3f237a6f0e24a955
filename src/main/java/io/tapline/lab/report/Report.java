package io.tapline.lab.report;

import io.tapline.channel.BlockResult;
import io.tapline.channel.Channel;
import io.tapline.channel.Output;
import io.tapline.channel.Reject;
import io.tapline.channel.Result;
import io.tapline.config.TaplineException;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Consumer;

/**
 * Gathers results and writes them as one self-contained HTML page: for each channel the signal and
 * its prediction and expected range, the residual with alarms, the rolling MSE and the weights.
 *
 * <p>A long channel is thinned to the extremes of equal stretches, so no spike or alarm is lost and
 * memory does not grow with the count of samples. Not thread-safe.
 */
public final class Report implements Consumer<Output> {
  /** Stretches shared among all channels: about 20 MB in memory and 10 MB of page. */
  private static final int TOTAL_STRETCHES = 1 << 18;

  /** Several for each pixel, so that there is something to zoom into. */
  private static final int MAX_STRETCHES = 8192;

  private static final int MIN_STRETCHES = 32;

  private final Map<String, Trace> traces = new LinkedHashMap<>();
  private int stretches = MAX_STRETCHES;
  private long rejects;

  /** An empty report. */
  public Report() {}

  @Override
  public void accept(Output output) {
    if (output instanceof Result result) {
      trace(result.channel()).add(result);
    } else if (output instanceof BlockResult result) {
      trace(result.block().channel()).add(result);
    } else if (output instanceof Reject) {
      rejects++;
    }
  }

  /** Shows preformatted text under a channel's heading. */
  public void annotate(String channel, String text) {
    trace(channel).note = text;
  }

  /**
   * Writes the page, making its folder if need be.
   *
   * @param channels gives the weights; a channel that it lacks is drawn without them
   * @throws TaplineException if the file cannot be written
   */
  public void write(Path file, String title, Map<String, Channel> channels) {
    try {
      Path folder = file.getParent();
      if (folder != null && !Files.isDirectory(folder)) {
        Files.createDirectories(folder);
      }
      try (OutputStream out = Files.newOutputStream(file)) {
        Page.write(out, title, new PageData(traces, channels, rejects));
      }
    } catch (IOException e) {
      throw new TaplineException("cannot write the report " + file + ": " + e, e);
    }
  }

  private Trace trace(String channel) {
    Trace trace = traces.get(channel);
    if (trace == null) {
      if (traces.size() >= TOTAL_STRETCHES / stretches && stretches > MIN_STRETCHES) {
        stretches /= 2;
        traces.values().forEach(other -> other.limitTo(stretches));
      }
      trace = new Trace(stretches);
      traces.put(channel, trace);
    }
    return trace;
  }
}
