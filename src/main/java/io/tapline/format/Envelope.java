package io.tapline.format;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.tapline.channel.Input;
import io.tapline.channel.Origin;
import io.tapline.channel.Reject;
import io.tapline.channel.Timed;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** What surrounds the record being decoded: its key, time and origin, and where its inputs go. */
final class Envelope {
  private static final byte[] NO_KEY = {};

  final byte[] key;
  final long time;
  final Origin origin;

  private final Consumer<Input> out;
  private byte[] bytes = NO_KEY;
  private int from;
  private int to;
  private @Nullable String payload;
  private boolean hasGiven;

  Envelope(byte @Nullable [] key, long time, Origin origin, Consumer<Input> out) {
    this.key = key == null ? NO_KEY : key;
    this.time = time;
    this.origin = origin;
    this.out = out;
  }

  /** A record in a file has no key and no time of its own. */
  static Envelope ofLine(long line, Consumer<Input> out) {
    return new Envelope(null, Timed.NO_TIME, Origin.line(line), out);
  }

  /** Sets the bytes whose start later rejects will show. */
  void show(byte[] bytes, int from, int to) {
    this.bytes = bytes;
    this.from = from;
    this.to = to;
    payload = null;
  }

  void give(Input input) {
    hasGiven = true;
    out.accept(input);
  }

  void reject(Fault fault) {
    if (payload == null) {
      payload = new String(bytes, from, Math.min(to - from, Reject.PAYLOAD_LENGTH), UTF_8);
    }
    give(fault.at(origin, payload));
  }

  boolean hasGiven() {
    return hasGiven;
  }
}
