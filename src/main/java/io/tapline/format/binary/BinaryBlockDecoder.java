package io.tapline.format.binary;

import static java.nio.charset.StandardCharsets.US_ASCII;

import io.tapline.channel.Block;
import io.tapline.channel.Reject.Reason;
import io.tapline.channel.SampleAssembler;
import io.tapline.channel.Timed;
import io.tapline.config.InputSettings;
import io.tapline.filter.Shape;
import io.tapline.format.BadRecord;
import io.tapline.format.ChannelNameBuilder;
import io.tapline.format.Decoder;
import io.tapline.format.Limits;
import io.tapline.format.RecordContext;
import io.tapline.format.WrongFormatHint;
import io.tapline.format.time.TimeParser;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/**
 * Reads a binary block, little-endian.
 *
 * <pre>
 *  0  "TAPB"            4  u8 version         5  u8 bytes a number   6  u16 bytes of name
 *  8  i64 ts           16  f64 rate          24  u32 samples        28  i32 x: see Shape.code()
 * 32  name, values, x
 * </pre>
 */
public final class BinaryBlockDecoder implements Decoder {
  public static final int HEADER_BYTES = 32;

  private static final int VERSION = 1;
  private static final byte[] UNNAMED = "value".getBytes(US_ASCII);

  private final ChannelNameBuilder names = new ChannelNameBuilder();
  private final SampleAssembler assembler;
  private final Decoder others;

  /** Leaves any record that is no block to {@code others}. */
  public BinaryBlockDecoder(InputSettings settings, Decoder others) {
    this.assembler = new SampleAssembler(settings.missing());
    this.others = others;
  }

  /** The length of the whole block, going by its header. */
  public static int length(byte[] bytes, int from, int to) throws BadRecord {
    if (to - from < HEADER_BYTES) {
      throw new BadRecord(Reason.MALFORMED, "the block's header is cut off");
    }
    ByteBuffer header = view(bytes, from, to);
    int size = header.get(5);
    long count = Integer.toUnsignedLong(header.getInt(24));
    int shape = header.getInt(28);
    if (header.get(4) != VERSION) {
      throw new BadRecord(
          Reason.WRONG_FORMAT, "the block has version " + header.get(4) + ", not " + VERSION);
    }
    if ((size != Float.BYTES && size != Double.BYTES) || shape < Shape.REFERENCE.code()) {
      throw new BadRecord(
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

  @Override
  public void decode(byte[] bytes, int from, int to, RecordContext context) throws BadRecord {
    if (!WrongFormatHint.isBlock(bytes, from, to)) {
      others.decode(bytes, from, to, context);
      return;
    }
    int length = length(bytes, from, to);
    if (length != to - from) {
      throw new BadRecord(
          Reason.MALFORMED, "the block has " + (to - from) + " bytes; its header says " + length);
    }
    ByteBuffer in = view(bytes, from, to);
    int size = in.get(5);
    int numbers = HEADER_BYTES + in.getChar(6);
    long time = in.getLong(8);
    int count = in.getInt(24);
    Shape shape = Shape.ofCode(in.getInt(28));
    if (count == 0) {
      throw new BadRecord(Reason.NO_VALUE, "the block has no samples");
    }
    if (names.keep(0).add(bytes, from + HEADER_BYTES, from + numbers).length() == 0) {
      names.add(context.defaultName().length > 0 ? context.defaultName() : UNNAMED);
    }
    assembler.block(
        new Block(
            names.name(),
            time == Timed.NO_TIME ? context.time : TimeParser.checked(time),
            TimeParser.checkedRate(in.getDouble(16)),
            numbers(in, numbers, count, size),
            shape,
            numbers(in, numbers + count * size, count * shape.width(), size),
            size == Float.BYTES ? Block.Encoding.FLOAT32 : Block.Encoding.FLOAT64,
            context.origin()),
        context);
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
