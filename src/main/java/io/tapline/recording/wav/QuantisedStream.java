package io.tapline.recording.wav;

import static java.nio.ByteOrder.LITTLE_ENDIAN;

import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;

/**
 * Rounds floats from -1 to 1 to signed integers, both little-endian. The JDK's conversion would
 * distort: it truncates, and scales the two signs differently.
 */
final class QuantisedStream extends InputStream {
  private static final int SAMPLES_AT_A_TIME = 1 << 14;

  private final InputStream floats;
  private final int sampleBytes;
  private final ByteBuffer integers;

  QuantisedStream(InputStream floats, int sampleBytes) {
    this.floats = floats;
    this.sampleBytes = sampleBytes;
    integers = ByteBuffer.allocate(SAMPLES_AT_A_TIME * sampleBytes).limit(0);
  }

  @Override
  public int read() throws IOException {
    return hasMore() ? Byte.toUnsignedInt(integers.get()) : -1;
  }

  @Override
  public int read(byte[] into, int from, int length) throws IOException {
    if (!hasMore()) {
      return -1;
    }
    int count = Math.min(length, integers.remaining());
    integers.get(into, from, count);
    return count;
  }

  private boolean hasMore() throws IOException {
    if (!integers.hasRemaining()) {
      ByteBuffer next = ByteBuffer.wrap(floats.readNBytes(SAMPLES_AT_A_TIME * Float.BYTES));
      long fullScale = 1L << (Byte.SIZE * sampleBytes - 1);
      integers.clear();
      for (next.order(LITTLE_ENDIAN); next.hasRemaining(); ) {
        long sample = Math.min(Math.round((double) next.getFloat() * fullScale), fullScale - 1);
        for (int i = 0; i < sampleBytes; i++) {
          integers.put((byte) (sample >> (Byte.SIZE * i)));
        }
      }
      integers.flip();
    }
    return integers.hasRemaining();
  }
}
