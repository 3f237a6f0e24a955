package io.tapline.state;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Map;
import java.util.function.Consumer;

/**
 * Collects state as little-endian bytes, for {@link StateReader} to read back in the same order.
 */
public final class StateWriter {
  private ByteBuffer buffer;

  public StateWriter() {
    this(4096);
  }

  /** Starts with room for so many bytes. */
  public StateWriter(int expectedSize) {
    buffer = allocate(expectedSize);
  }

  public void writeByte(int value) {
    room(1).put((byte) value);
  }

  public void writeBoolean(boolean value) {
    writeByte(value ? 1 : 0);
  }

  public void writeShort(int value) {
    room(Short.BYTES).putShort((short) value);
  }

  public void writeInt(int value) {
    room(Integer.BYTES).putInt(value);
  }

  public void writeLong(long value) {
    room(Long.BYTES).putLong(value);
  }

  public void writeDouble(double value) {
    room(Double.BYTES).putDouble(value);
  }

  /** Writes the numbers but not how many there are. */
  public void writeDoubles(double[] values) {
    writeDoubles(values, 0, values.length);
  }

  public void writeDoubles(double[] values, int from, int count) {
    room(count * Double.BYTES).asDoubleBuffer().put(values, from, count);
    buffer.position(buffer.position() + count * Double.BYTES);
  }

  /** Writes the numbers but not how many there are. */
  public void writeInts(int[] values) {
    room(values.length * Integer.BYTES).asIntBuffer().put(values);
    buffer.position(buffer.position() + values.length * Integer.BYTES);
  }

  public void writeFloat(float value) {
    room(Float.BYTES).putFloat(value);
  }

  /** Writes the numbers but not how many there are. */
  public void writeFloats(float[] values) {
    room(values.length * Float.BYTES).asFloatBuffer().put(values);
    buffer.position(buffer.position() + values.length * Float.BYTES);
  }

  /** Writes a word of at most 127 bytes. */
  public void writeWord(String word) {
    byte[] bytes = word.getBytes(UTF_8);
    writeByte(bytes.length);
    writeBytes(bytes);
  }

  /** Writes text of any length. */
  public void writeText(String text) {
    byte[] bytes = text.getBytes(UTF_8);
    writeInt(bytes.length);
    writeBytes(bytes);
  }

  public void writeTags(Map<String, String> tags) {
    writeInt(tags.size());
    tags.forEach((name, text) -> {
      writeText(name);
      writeText(text);
    });
  }

  /** Writes the bytes but not how many there are. */
  public void writeBytes(byte[] bytes) {
    room(bytes.length).put(bytes);
  }

  void writeSection(int tag, int version, Consumer<StateWriter> body) {
    writeByte(tag);
    writeByte(version);
    writeInt(0);
    int start = size();
    body.accept(this);
    buffer.putInt(start - Integer.BYTES, size() - start);
  }

  /** How many bytes have been written. */
  public int size() {
    return buffer.position();
  }

  /** Returns what was written, and starts over. */
  public byte[] take() {
    byte[] bytes = new byte[size()];
    takeInto(bytes);
    return bytes;
  }

  /** Copies what was written to the start of an array, and starts over. */
  public void takeInto(byte[] bytes) {
    buffer.get(0, bytes, 0, size());
    buffer.clear();
  }

  private ByteBuffer room(int bytes) {
    if (buffer.remaining() < bytes) {
      buffer = allocate(2 * buffer.capacity() + bytes).put(buffer.flip());
    }
    return buffer;
  }

  private static ByteBuffer allocate(int capacity) {
    return ByteBuffer.allocate(capacity).order(ByteOrder.LITTLE_ENDIAN);
  }
}
