package io.tapline.format;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.tapline.channel.Input;
import io.tapline.channel.Origin;
import io.tapline.channel.Reject;
import io.tapline.channel.SampleAssembler;
import io.tapline.channel.Timed;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** What surrounds the record being decoded: its key, time and origin, and where its inputs go. */
public final class RecordContext implements SampleAssembler.Outlet {
  private static final byte[] NOTHING = {};

  public final long time;

  private final KafkaRecord record;
  private final Consumer<Input> out;
  private Origin origin;
  private byte[] key;
  private @Nullable BadRecord keyFault;
  private boolean namesByTopic;
  private byte[] bytes = NOTHING;
  private int from;
  private int to;
  private boolean hasGiven;

  public RecordContext(KafkaRecord record, Consumer<Input> out) {
    this.record = record;
    this.out = out;
    key = Objects.requireNonNullElse(record.key(), NOTHING);
    time = record.time();
    origin = record.origin();
  }

  /** A record in a file has no key and no time of its own. */
  public static RecordContext ofLine(long line, Consumer<Input> out) {
    return new RecordContext(new KafkaRecord(null, null, Timed.NO_TIME, Origin.line(line)), out);
  }

  /** The key as text; empty if there is none. */
  public byte[] key() throws BadRecord {
    if (keyFault != null) {
      throw keyFault;
    }
    return key;
  }

  /** Replaces the key by what it has been decoded to. */
  public void setKey(byte[] text) {
    key = text;
  }

  /** A key that cannot be read spoils only the samples that need it. */
  public void spoilKey(BadRecord fault) {
    keyFault = fault;
  }

  /** Keeps the nameless samples of several topics apart. */
  public void nameByTopic() {
    namesByTopic = true;
  }

  /** The channel of a sample that names none; empty if nothing else does either. */
  public byte[] defaultName() throws BadRecord {
    return key().length == 0 && namesByTopic ? topic() : key;
  }

  public byte[] topic() {
    return origin.topic().getBytes(UTF_8);
  }

  public byte @Nullable [] header(String name) {
    return record.headers().apply(name);
  }

  /** Sets the tags of the inputs that follow. */
  public void tag(Map<String, String> tags) {
    origin = origin.withTags(tags);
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

  public void reject(Reject.Reason reason, String message) {
    reject("", reason, message);
  }

  @Override
  public void reject(String channel, Reject.Reason reason, String message) {
    // The decoder stops when the room is full, or before the first byte that is not UTF-8.
    CharBuffer payload = CharBuffer.allocate(Math.min(to - from, Reject.PAYLOAD_LENGTH));
    UTF_8.newDecoder().decode(ByteBuffer.wrap(bytes, from, to - from), payload, true);
    give(new Reject(reason, message, origin, payload.flip().toString(), channel));
  }

  public void reject(BadRecord fault) {
    reject(fault.reason, fault.text);
  }

  /** Notes that the record rightly gives nothing. */
  public void pass() {
    hasGiven = true;
  }

  public boolean hasGiven() {
    return hasGiven;
  }
}
