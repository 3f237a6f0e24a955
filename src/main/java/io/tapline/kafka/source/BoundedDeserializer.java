package io.tapline.kafka.source;

import io.tapline.format.Limits;
import java.nio.ByteBuffer;
import java.util.Iterator;
import org.apache.kafka.common.errors.SerializationException;
import org.apache.kafka.common.header.Header;
import org.apache.kafka.common.header.Headers;
import org.apache.kafka.common.serialization.Deserializer;

/**
 * Copies keys and values, and ends a poll once it has taken so many bytes. The consumer's own
 * limits count packed bytes and records, and a few packed kilobytes can hold a thousand megabyte
 * records.
 */
final class BoundedDeserializer implements Deserializer<byte[]> {
  private long left;

  /** Sets the allowance of the next poll. */
  void allow(long bytes) {
    left = bytes;
  }

  @Override
  public byte[] deserialize(String topic, byte[] data) {
    return data;
  }

  @Override
  public byte[] deserialize(String topic, Headers headers, ByteBuffer data) {
    if (left <= 0) {
      // The consumer gives what it has so far, and starts the next poll with this record.
      throw new SerializationException("this poll is full");
    }
    // One byte past the limit is enough for the decoder to reject it.
    byte[] bytes = new byte[Math.min(data.remaining(), Limits.RECORD_BYTES + 1)];
    data.get(data.position(), bytes);
    // Tapline reads no headers, and each would keep the whole unpacked record alive.
    for (Iterator<Header> all = headers.iterator(); all.hasNext(); all.remove()) {
      all.next();
    }
    left -= bytes.length;
    return bytes;
  }
}
