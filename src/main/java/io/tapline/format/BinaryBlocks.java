package io.tapline.format;

import static java.nio.charset.StandardCharsets.US_ASCII;

import io.tapline.channel.Block;
import io.tapline.channel.Reject.Reason;
import io.tapline.channel.Timed;
import io.tapline.filter.Shape;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;

/**
 * Reads a binary block, little-endian.
 *
 * <pre>
 *  0  "TAPB"            4  u8 version         5  u8 bytes a number   6  u16 bytes of name
 *  8  i64 ts           16  f64 rate          24  u32 samples        28  i32 x: see Shape.code()
 * 32  name, values, x
 * </pre>
 */
final class BinaryBlocks {
  static final int HEADER_BYTES = 32;

  private static final byte[] MAGIC = "TAPB".getBytes(US_ASCII);
  private static final int VERSION = 1;
  private static final byte[] UNNAMED = "value".getBytes(US_ASCII);

  private final ChannelNames names;
  private final Blocks blocks;

  BinaryBlocks(ChannelNames names, Blocks blocks) {
    this.names = names;
    this.blocks = blocks;
  }

  /** Whether the magic is there, and after it a version byte, which no text would have. */
  static boolean startsAt(byte[] bytes, int from, int to) {
    return to - from > MAGIC.length
        && Arrays.equals(bytes, from, from + MAGIC.length, MAGIC, 0, MAGIC.length)
        && (bytes[from + MAGIC.length] & 0xFF) < '\t';
  }

  /** The length of the whole block, going by its header. */
  static int length(byte[] bytes, int from, int to) throws Fault {
    if (to - from < HEADER_BYTES) {
      throw new Fault(Reason.MALFORMED, "the block's header is cut off");
    }
    ByteBuffer header = view(bytes, from, to);
    int size = header.get(5);
    long count = Integer.toUnsignedLong(header.getInt(24));
    int shape = header.getInt(28);
    if (header.get(4) != VERSION) {
      throw new Fault(
          Reason.WRONG_FORMAT, "the block has version " + header.get(4) + ", not " + VERSION);
    }
    if ((size != Float.BYTES && size != Double.BYTES) || shape < Shape.REFERENCE.code()) {
      throw new Fault(
          Reason.MALFORMED, "a block's numbers take 4 or 8 bytes, and its x field is -1 or more");
    }
    if (shape > Shape.MAX_REGRESSORS) {
      throw Limits.tooManyRegressors();
    }
    long values = count * (1 + Math.abs(shape));
    if (values > Limits.VALUES) {
      throw Limits.tooManyValues();
    }
    return HEADER_BYTES + header.getChar(6) + (int) values * size;
  }

  void read(byte[] bytes, int from, int to, Envelope envelope) throws Fault {
    int length = length(bytes, from, to);
    if (length != to - from) {
      throw new Fault(
          Reason.MALFORMED, "the block has " + (to - from) + " bytes; its header says " + length);
    }
    ByteBuffer in = view(bytes, from, to);
    int size = in.get(5);
    int numbers = HEADER_BYTES + in.getChar(6);
    long time = in.getLong(8);
    int count = in.getInt(24);
    Shape shape = Shape.ofCode(in.getInt(28));
    if (count == 0) {
      throw new Fault(Reason.NO_VALUE, "the block has no samples");
    }
    if (names.keep(0).add(bytes, from + HEADER_BYTES, from + numbers).length() == 0) {
      names.add(envelope.key.length > 0 ? envelope.key : UNNAMED);
    }
    blocks.give(
        new Block(
            names.name(),
            time == Timed.NO_TIME ? envelope.time : Times.checked(time),
            Blocks.checkedRate(in.getDouble(16)),
            numbers(in, numbers, count, size),
            shape,
            numbers(in, numbers + count * size, count * shape.width(), size),
            size == Float.BYTES ? Block.Encoding.FLOAT32 : Block.Encoding.FLOAT64,
            envelope.origin),
        envelope);
  }

  private static double[] numbers(ByteBuffer in, int at, int count, int size) {
    double[] numbers = new double[count];
    if (size == Double.BYTES) {
      in.position(at).asDoubleBuffer().get(numbers);
    } else {
      for (int i = 0; i < count; i++) {
        numbers[i] = in.getFloat(at + i * Float.BYTES);
      }
    }
    return numbers;
  }

  private static ByteBuffer view(byte[] bytes, int from, int to) {
    return ByteBuffer.wrap(bytes).slice(from, to - from).order(ByteOrder.LITTLE_ENDIAN);
  }
}
