package io.tapline.recording.wav;

import static java.nio.ByteOrder.LITTLE_ENDIAN;
import static java.nio.charset.StandardCharsets.US_ASCII;

import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.HexFormat;

/** Builds the bytes of WAV files, well made or not. */
@SuppressWarnings("ByteBufferBackingArray") // Every buffer here is allocated whole.
public final class WavFile {
  static final int PCM = 1;
  static final int FLOAT = 3;

  /** Where a {@link #pcm16} file has the length of its samples. */
  static final int DATA_LENGTH_AT = 40;

  private WavFile() {}

  /** Interleaved samples at 8 kHz. */
  public static byte[] pcm16(int tracks, double... samples) {
    ByteBuffer data = buffer(2 * samples.length);
    Arrays.stream(samples).forEach(sample -> data.putShort((short) Math.round(sample * 32_768)));
    return riff(format(PCM, tracks, 16, 8000), chunk("data", data.array()));
  }

  static byte[] riff(byte[]... chunks) {
    return chunk("RIFF", join("WAVE".getBytes(US_ASCII), join(chunks)));
  }

  static byte[] format(int tag, int tracks, int bits, int rate) {
    return chunk("fmt ", basic(tag, tracks, bits, rate));
  }

  static byte[] extensible(int tag, int tracks, int bits, int rate) {
    ByteBuffer extension = buffer(10).putShort((short) 22).putShort((short) bits).putInt(0);
    byte[] guid = hex("000000001000800000aa00389b71");
    return chunk(
        "fmt ",
        join(basic(0xFFFE, tracks, bits, rate), extension.putShort((short) tag).array(), guid));
  }

  static byte[] chunk(String id, byte[] body) {
    ByteBuffer chunk = buffer(8 + body.length + body.length % 2);
    return chunk.put(id.getBytes(US_ASCII)).putInt(body.length).put(body).array();
  }

  static byte[] withInt(byte[] file, int at, long number) {
    return ByteBuffer.wrap(file.clone()).order(LITTLE_ENDIAN).putInt(at, (int) number).array();
  }

  static byte[] hex(String digits) {
    return HexFormat.of().parseHex(digits.replace(" ", ""));
  }

  static byte[] join(byte[]... parts) {
    ByteArrayOutputStream all = new ByteArrayOutputStream();
    Arrays.stream(parts).forEach(all::writeBytes);
    return all.toByteArray();
  }

  private static byte[] basic(int tag, int tracks, int bits, int rate) {
    int frame = tracks * ((bits + 7) / 8);
    ByteBuffer body = buffer(16).putShort((short) tag).putShort((short) tracks).putInt(rate);
    return body.putInt(rate * frame).putShort((short) frame).putShort((short) bits).array();
  }

  private static ByteBuffer buffer(int bytes) {
    return ByteBuffer.allocate(bytes).order(LITTLE_ENDIAN);
  }
}
