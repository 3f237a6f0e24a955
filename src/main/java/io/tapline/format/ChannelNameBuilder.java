package io.tapline.format;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.tapline.channel.Reject.Reason;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.CharsetDecoder;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Makes channel names from UTF-8. A name met lately gives the same String again, which saves
 * decoding it, and hashing it in every map it is then looked up in.
 */
public final class ChannelNameBuilder {
  private static final int SLOT_BITS = 14;

  /** Keeps the cache to a few megabytes whatever the names. */
  private static final int MAX_CACHED_BYTES = 160;

  private static final long MIXER = 0x9E3779B97F4A7C15L;

  private final byte[] @Nullable [] spellings = new byte[1 << SLOT_BITS][];
  private final String[] names = new String[1 << SLOT_BITS];

  /** With more names than slots, these turn most away without a trip to main memory. */
  private final int[] hashes = new int[1 << SLOT_BITS];

  private final byte[] draft = new byte[Limits.NAME_BYTES];
  private final CharsetDecoder decoder = UTF_8.newDecoder();
  private int length;

  /** The length of the name being put together. */
  public int length() {
    return length;
  }

  /** Keeps only so many bytes of the name being put together. */
  public ChannelNameBuilder keep(int prefix) {
    length = prefix;
    return this;
  }

  public ChannelNameBuilder add(byte[] bytes, int from, int to) throws BadRecord {
    if (to - from > draft.length - length) {
      throw Limits.nameTooLong();
    }
    System.arraycopy(bytes, from, draft, length, to - from);
    length += to - from;
    return this;
  }

  public ChannelNameBuilder add(byte[] bytes) throws BadRecord {
    return add(bytes, 0, bytes.length);
  }

  public ChannelNameBuilder add(char ascii) throws BadRecord {
    if (length == draft.length) {
      throw Limits.nameTooLong();
    }
    draft[length++] = (byte) ascii;
    return this;
  }

  /** Adds the slash between two parts, if there is a first. */
  public ChannelNameBuilder slash() throws BadRecord {
    return length == 0 ? this : add('/');
  }

  /** The name put together so far. */
  public String name() throws BadRecord {
    int hash = hash();
    int slot = hash >>> (Integer.SIZE - SLOT_BITS);
    byte[] known = spellings[slot];
    if (known != null
        && hashes[slot] == hash
        && Arrays.equals(known, 0, known.length, draft, 0, length)) {
      return names[slot];
    }
    String name;
    try {
      name = decoder.decode(ByteBuffer.wrap(draft, 0, length)).toString();
    } catch (CharacterCodingException e) {
      // Replacing the faulty bytes would give different channels one name.
      throw new BadRecord(Reason.BAD_CHANNEL, "the channel's name is not valid UTF-8");
    }
    if (length <= MAX_CACHED_BYTES) {
      spellings[slot] = Arrays.copyOf(draft, length);
      names[slot] = name;
      hashes[slot] = hash;
    }
    return name;
  }

  private int hash() {
    long hash = 0;
    int at = 0;
    for (; at + Long.BYTES <= length; at += Long.BYTES) {
      hash = Long.rotateLeft((hash ^ (long) Ascii.WORD.get(draft, at)) * MIXER, Integer.SIZE);
    }
    for (; at < length; at++) {
      hash = hash * 31 + draft[at];
    }
    return (int) ((hash * MIXER) >>> Integer.SIZE);
  }
}
