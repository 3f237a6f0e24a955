package io.tapline.format.schema;

import java.nio.ByteBuffer;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * A registry's framing: a zero and an id of 4 bytes, or a one and a GUID of 16. It stands before
 * the payload or in a header.
 *
 * @param id the schema's: an Integer or a UUID
 * @param bytes those that hold the framing
 * @param end where it ends in them. Protobuf's message indexes follow
 * @param isInHeader if so, the payload has no prefix
 */
@SuppressWarnings("ArrayRecordComponent") // A list would box every byte.
record Frame(Object id, byte[] bytes, int end, boolean isInHeader) {
  private static final int WITH_ID = 1 + Integer.BYTES;
  private static final int WITH_GUID = 1 + 2 * Long.BYTES;

  /** Null if there is none. */
  static @Nullable Frame of(byte[] payload, int from, int to, byte @Nullable [] header) {
    Frame frame = header == null ? null : at(header, 0, header.length, true);
    return frame == null ? at(payload, from, to, false) : frame;
  }

  private static @Nullable Frame at(byte[] bytes, int from, int to, boolean isInHeader) {
    if (to - from >= WITH_ID && bytes[from] == 0) {
      return new Frame(ByteBuffer.wrap(bytes).getInt(from + 1), bytes, from + WITH_ID, isInHeader);
    }
    if (to - from >= WITH_GUID && bytes[from] == 1) {
      ByteBuffer guid = ByteBuffer.wrap(bytes, from + 1, WITH_GUID - 1);
      return new Frame(
          new UUID(guid.getLong(), guid.getLong()), bytes, from + WITH_GUID, isInHeader);
    }
    return null;
  }

  /** Where the payload's own bytes start. */
  int start(int from) {
    return isInHeader ? from : end;
  }
}
