package io.tapline.format;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.tapline.channel.Input;
import io.tapline.channel.Origin;
import io.tapline.channel.Reject;
import io.tapline.channel.SampleAssembler;
import io.tapline.channel.Timed;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** What surrounds the record being decoded: its key, time and origin, and where its inputs go. */
public final class RecordContext implements SampleAssembler.Outlet {
  private static final byte[] NO_KEY = {};

  public final byte[] key;
  public final long time;
  private final Origin origin;

  private final Consumer<Input> out;
  private byte[] bytes = NO_KEY;
  private int from;
  private int to;
  private boolean hasGiven;

  public RecordContext(byte @Nullable [] key, long time, Origin origin, Consumer<Input> out) {
    this.key = key == null ? NO_KEY : key;
    this.time = time;
    this.origin = origin;
    this.out = out;
  }

  /** A record in a file has no key and no time of its own. */
  public static RecordContext ofLine(long line, Consumer<Input> out) {
    return new RecordContext(null, Timed.NO_TIME, Origin.line(line), out);
  }

  /** Sets the bytes whose start later rejects will show. */
  public void show(byte[] bytes, int from, int to) {
    this.bytes = bytes;
    this.from = from;
    this.to = to;
  }

  @Override
  public Origin origin() {
    return origin;
  }

  @Override
  public void give(Input input) {
    hasGiven = true;
    out.accept(input);
  }

  @Override
  public void reject(Reject.Reason reason, String message) {
    // The decoder stops when the room is full, or before the first byte that is not UTF-8.
    CharBuffer payload = CharBuffer.allocate(Math.min(to - from, Reject.PAYLOAD_LENGTH));
    UTF_8.newDecoder().decode(ByteBuffer.wrap(bytes, from, to - from), payload, true);
    give(new Reject(reason, message, origin, payload.flip().toString()));
  }

  public void reject(BadRecord fault) {
    reject(fault.reason, fault.text);
  }

  public boolean hasGiven() {
    return hasGiven;
  }
}
