package io.tapline.flink.wire;

import java.io.IOException;
import org.apache.flink.core.memory.DataInputView;
import org.apache.flink.core.memory.DataOutputView;
import org.apache.flink.types.StringValue;

/**
 * Writes and reads channel and topic names, which come again and again. A name is read as the same
 * String as before where possible, which saves its allocation, its hashing and, while samples are
 * held, over half of their memory.
 */
final class NameInterner {
  private static final int SLOTS = 1 << 14;

  private final String[] recent = new String[SLOTS];

  /** With more names than slots, these turn most away without a trip to main memory. */
  private final int[] hashes = new int[SLOTS];

  private final StringValue chars = new StringValue();

  void write(String name, DataOutputView out) throws IOException {
    chars.setValue(name);
    chars.write(out);
  }

  String read(DataInputView in) throws IOException {
    chars.read(in);
    int hash = chars.hashCode();
    int slot = hash & (SLOTS - 1);
    String name = recent[slot];
    if (name == null || hashes[slot] != hash || !name.contentEquals(chars)) {
      name = chars.getValue();
      recent[slot] = name;
      hashes[slot] = hash;
    }
    return name;
  }
}
