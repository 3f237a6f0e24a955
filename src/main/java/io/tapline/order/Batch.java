package io.tapline.order;

import io.tapline.channel.Timed;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CancellationException;
import java.util.function.Consumer;

/**
 * Gathers inputs and passes them on channel by channel. Channels mostly report in turn, and
 * fetching a model for each sample, from main memory or from state, costs more than all of its
 * arithmetic. Only the order among channels changes.
 */
public final class Batch implements Consumer<Timed> {
  /**
   * How large a batch may grow.
   *
   * @param bytes of heap; with none, each input passes at once
   * @param work how long it may take to pass on, judged by the one before
   */
  public record Bounds(long bytes, Duration work) {
    public static final Bounds NONE = new Bounds(0, Duration.ZERO);
  }

  /** So many inputs still fit the processor's cache. */
  private static final int SMALL = 30_000;

  /** More would save little, and the source has to wait while a batch is passed on. */
  private static final int ENOUGH_FOR_A_CHANNEL = 32;

  /** Of a channel's entry in the map. */
  private static final int ENTRY_BYTES = 80;

  /** The size of the first batch, and the least that says how long a larger one would take. */
  private static final long FIRST_BYTES = 4 << 20;

  private final Consumer<Timed> out;
  private final ChannelTable channels;
  private final Bounds bounds;
  private Map<String, Gathered> byChannel = new LinkedHashMap<>();
  private long bytes;
  private long inputs;
  private long maxBytes;

  Batch(Consumer<Timed> out, ChannelTable channels, Bounds bounds) {
    this.out = out;
    this.channels = channels;
    this.bounds = bounds;
    maxBytes = Math.min(bounds.bytes, FIRST_BYTES);
  }

  @Override
  public void accept(Timed input) {
    if (bounds.bytes == 0) {
      out.accept(input);
      return;
    }
    Gathered gathered = byChannel.get(input.channel());
    if (gathered == null) {
      byChannel.put(input.channel(), new Gathered(input));
      bytes += ENTRY_BYTES + ReorderBuffer.footprint(input);
    } else {
      bytes += gathered.add(input);
    }
    inputs++;
    boolean large = inputs >= SMALL || bytes >= FIRST_BYTES;
    if (bytes >= maxBytes || (large && inputs >= (long) ENOUGH_FOR_A_CHANNEL * byChannel.size())) {
      flush();
    }
  }

  void flush() {
    if (inputs == 0) {
      return;
    }
    long start = System.nanoTime();
    Map<String, Gathered> full = byChannel;
    byChannel = new LinkedHashMap<>();
    channels.tour(full.keySet(), name -> pass(Objects.requireNonNull(full.get(name))));
    if (bytes >= FIRST_BYTES) {
      double affordable =
          (double) bytes
              * (double) bounds.work.toNanos()
              / (double) (System.nanoTime() - start + 1);
      maxBytes = Math.min(bounds.bytes, Math.max(FIRST_BYTES, (long) affordable));
    }
    bytes = 0;
    inputs = 0;
  }

  /** Flink interrupts a task to cancel it, and ends the whole process if that takes minutes. */
  private void pass(Gathered gathered) {
    if (Thread.currentThread().isInterrupted()) {
      throw new CancellationException("the job was cancelled");
    }
    gathered.giveTo(out);
  }
}
