package io.tapline.state;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;

/** Reads what a {@link StateWriter} wrote. */
public final class StateReader {
  private final ByteBuffer buffer;

  public StateReader(byte[] bytes) {
    this(bytes, bytes.length);
  }

  /** Reads the first so many bytes. */
  public StateReader(byte[] bytes, int length) {
    buffer = ByteBuffer.wrap(bytes, 0, length).order(ByteOrder.LITTLE_ENDIAN);
  }

  int position() {
    return buffer.position();
  }

  void seek(int position) {
    buffer.position(position);
  }

  int remaining() {
    return buffer.remaining();
  }

  public int readByte() {
    return buffer.get();
  }

  public boolean readBoolean() {
    return buffer.get() != 0;
  }

  public int readShort() {
    return buffer.getShort();
  }

  public int readInt() {
    return buffer.getInt();
  }

  public long readLong() {
    return buffer.getLong();
  }

  public double readDouble() {
    return buffer.getDouble();
  }

  /** Fills the array. */
  public void readDoubles(double[] values) {
    readDoubles(values, 0, values.length);
  }

  public void readDoubles(double[] values, int from, int count) {
    buffer.asDoubleBuffer().get(values, from, count);
    buffer.position(buffer.position() + count * Double.BYTES);
  }

  /** Fills the array. */
  public void readInts(int[] values) {
    buffer.asIntBuffer().get(values);
    buffer.position(buffer.position() + values.length * Integer.BYTES);
  }

  public float readFloat() {
    return buffer.getFloat();
  }

  /** Fills the array. */
  public void readFloats(float[] values) {
    buffer.asFloatBuffer().get(values);
    buffer.position(buffer.position() + values.length * Float.BYTES);
  }

  public String readWord() {
    return new String(readBytes(readByte()), UTF_8);
  }

  public Map<String, String> readTags() {
    Map<String, String> tags = new LinkedHashMap<>();
    for (int left = readInt(); left > 0; left--) {
      tags.put(readText(), readText());
    }
    return Collections.unmodifiableMap(tags);
  }

  public String readText() {
    return new String(readBytes(readInt()), UTF_8);
  }

  public byte[] readBytes(int count) {
    byte[] bytes = new byte[count];
    buffer.get(bytes);
    return bytes;
  }
}
