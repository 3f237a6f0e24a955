package io.tapline.order;

import io.tapline.channel.Timed;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/**
 * Gathers inputs and passes them on channel by channel. Channels mostly report in turn, and
 * fetching a model from main memory for each sample costs more than all of its arithmetic.
 */
final class Batch implements Consumer<Timed> {
  private final Consumer<Timed> out;
  private final long maxBytes;
  private final Map<String, List<Timed>> byChannel = new LinkedHashMap<>();
  private long bytes;

  /** With no bytes, each input passes at once. */
  Batch(Consumer<Timed> out, long maxBytes) {
    this.out = out;
    this.maxBytes = maxBytes;
  }

  @Override
  public void accept(Timed input) {
    if (maxBytes == 0) {
      out.accept(input);
      return;
    }
    byChannel.computeIfAbsent(input.channel(), name -> new ArrayList<>()).add(input);
    bytes += ReorderBuffer.footprint(input);
    if (bytes >= maxBytes) {
      flush();
    }
  }

  void flush() {
    byChannel.values().forEach(inputs -> inputs.forEach(out));
    byChannel.clear();
    bytes = 0;
  }
}
