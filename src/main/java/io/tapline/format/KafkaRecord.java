package io.tapline.format;

import io.tapline.channel.Origin;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * One record of an input topic.
 *
 * @param key names the channel if the value does not
 * @param value null for a tombstone
 * @param time for samples that have no time of their own; may be {@link
 *     io.tapline.channel.Timed#NO_TIME}
 * @param origin its place
 * @param headers gives the last header of a name, or null
 */
@SuppressWarnings("ArrayRecordComponent") // A list would box every byte.
public record KafkaRecord(
    byte @Nullable [] key,
    byte @Nullable [] value,
    long time,
    Origin origin,
    Function<String, byte @Nullable []> headers) {

  /** A record with no headers. */
  public KafkaRecord(byte @Nullable [] key, byte @Nullable [] value, long time, Origin origin) {
    this(key, value, time, origin, _ -> null);
  }
}
