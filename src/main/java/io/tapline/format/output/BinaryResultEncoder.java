package io.tapline.format.output;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.tapline.channel.Block;
import io.tapline.channel.BlockResult;
import io.tapline.channel.Event;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.Objects;
import java.util.stream.IntStream;

/**
 * Writes the result of a binary block, little-endian.
 *
 * <pre>
 *  0  "TAPR"            4  u8 version         5  u8 bytes a number   6  u16 bytes of name
 *  8  i64 ts           16  f64 rate          24  u32 samples        28  u32 alarms
 * 32  i64 n            40  f64 mse           48  u32 unpredicted    52  u32 event
 * 56  name, residuals, u32 indexes of alarms, u32 indexes of unpredicted samples
 * </pre>
 */
final class BinaryResultEncoder {
  private static final byte[] MAGIC = "TAPR".getBytes(US_ASCII);
  private static final byte VERSION = 1;
  private static final int HEADER_BYTES = 56;
  private static final int[] NONE = {};

  private BinaryResultEncoder() {}

  static byte[] encode(BlockResult result) {
    Block block = result.block();
    byte[] name = block.channel().getBytes(UTF_8);
    double[] residuals = result.residuals();
    int[] unpredicted = unpredicted(residuals);
    int size = block.encoding() == Block.Encoding.FLOAT32 ? Float.BYTES : Double.BYTES;
    int indexBytes = Integer.BYTES * (result.alarms().length + unpredicted.length);
    ByteBuffer out =
        ByteBuffer.allocate(HEADER_BYTES + name.length + size * residuals.length + indexBytes)
            .order(ByteOrder.LITTLE_ENDIAN);
    out.put(MAGIC).put(VERSION).put((byte) size).putShort((short) name.length);
    out.putLong(block.time()).putDouble(block.rate());
    out.putInt(residuals.length).putInt(result.alarms().length);
    out.putLong(result.n()).putDouble(orZero(result.mse()));
    out.putInt(unpredicted.length).putInt(code(result.event())).put(name);
    int start = out.position();
    for (int i = 0; i < residuals.length; i++) {
      if (size == Float.BYTES) {
        out.putFloat(start + i * Float.BYTES, finiteFloat(orZero(residuals[i])));
      } else {
        out.putDouble(start + i * Double.BYTES, orZero(residuals[i]));
      }
    }
    out.position(start + size * residuals.length);
    out.asIntBuffer().put(result.alarms()).put(unpredicted);
    return out.array();
  }

  /** Reads back all but the alarms. */
  static BlockResult decode(String name, byte[] bytes) {
    ByteBuffer in = ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN);
    int size = in.get(5);
    int count = in.getInt(24);
    int start = HEADER_BYTES + in.getShort(6);
    int indexes =
        Objects.checkIndex(start + Math.multiplyExact(Math.max(size, 1), count), bytes.length + 1);
    double[] residuals = new double[count];
    Arrays.setAll(
        residuals,
        i -> size == Float.BYTES ? in.getFloat(start + i * size) : in.getDouble(start + i * size));
    for (int i = 0; i < in.getInt(48); i++) {
      residuals[in.getInt(indexes + Integer.BYTES * (in.getInt(28) + i))] = Double.NaN;
    }
    Block block = OutputDecoder.blockOf(name, in.getLong(8), in.getDouble(16), count);
    return new BlockResult(
        block, in.getLong(32), residuals, in.getDouble(40), NONE, Event.NONE, Double.NaN);
  }

  private static int[] unpredicted(double[] residuals) {
    for (double residual : residuals) {
      if (Double.isNaN(residual)) {
        return IntStream.range(0, residuals.length)
            .filter(i -> Double.isNaN(residuals[i]))
            .toArray();
      }
    }
    return NONE;
  }

  private static double orZero(double number) {
    return Double.isNaN(number) ? 0 : number;
  }

  private static float finiteFloat(double number) {
    float narrow = (float) number;
    return Float.isInfinite(narrow) ? Math.copySign(Float.MAX_VALUE, narrow) : narrow;
  }

  private static int code(Event event) {
    return switch (event) {
      case NONE -> 0;
      case LATE -> 1;
      case DIVERGED -> 2;
      case RESET -> 3;
    };
  }
}
