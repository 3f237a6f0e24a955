package io.tapline.recording.wav;

import static java.nio.ByteOrder.LITTLE_ENDIAN;
import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.tapline.recording.source.UnreadableFileException;
import java.io.ByteArrayInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import javax.sound.sampled.AudioFormat;
import javax.sound.sampled.AudioSystem;
import javax.sound.sampled.UnsupportedAudioFileException;
import org.apache.commons.io.IOUtils;

/**
 * What comes before a WAV file's samples. The JDK interprets the format chunk. It is not given the
 * rest, since it loses its place after a long chunk and believes a streamed file's lengths.
 *
 * @param format of the samples
 * @param frames how many samples each track has, or {@link AudioSystem#NOT_SPECIFIED}
 * @param trailerBytes how many bytes may follow the last of them
 */
record WavHeader(AudioFormat format, long frames, long trailerBytes) {
  /** The JDK writes 4,096 bytes at a time, which must hold a float for each track. */
  private static final int MAX_TRACKS = 1024;

  private static final int CHUNK_HEADER_BYTES = 8;
  private static final int BASIC_FORMAT_BYTES = 16;

  /** All that is needed of a format chunk, or of RF64's chunk of lengths, lies within so many. */
  private static final int EXAMINED_BYTES = 26;

  // Places in the format chunk.
  private static final int TAG_AT = 0;
  private static final int FRAME_SIZE_AT = 12;
  private static final int SUBFORMAT_AT = 24;

  private static final short EXTENSIBLE = (short) 0xFFFE;

  /** Reads up to the first sample. */
  static WavHeader read(InputStream in) throws IOException {
    try {
      return readChunks(in);
    } catch (EOFException e) {
      throw new UnreadableFileException("it ends within its WAV header, before any sample");
    }
  }

  private static WavHeader readChunks(InputStream in) throws IOException {
    // What the whole file's length leaves, once all that has been read is taken off.
    long rest = Integer.toUnsignedLong(take(in, 12).getInt(4)) - 4;
    long longDataBytes = 0;
    AudioFormat format = null;
    while (true) {
      ByteBuffer header = take(in, CHUNK_HEADER_BYTES);
      String id = ISO_8859_1.decode(header.slice(0, 4)).toString();
      long size = Integer.toUnsignedLong(header.getInt(4));
      rest -= CHUNK_HEADER_BYTES;
      if (id.equals("data")) {
        if (format == null) {
          throw new UnreadableFileException("its WAV header gives no format before the samples");
        }
        return longDataBytes > 0 ? of(format, longDataBytes, rest) : ofGiven(format, size, rest);
      }
      long padded = size + size % 2;
      ByteBuffer start = take(in, (int) Math.min(size, EXAMINED_BYTES));
      IOUtils.skipFully(in, padded - start.limit());
      rest -= padded;
      if (id.equals("fmt ") && size >= BASIC_FORMAT_BYTES) {
        format = interpret(start);
      } else if (id.equals("ds64") && size >= 2 * Long.BYTES) {
        rest += start.getLong(0) - 0xFFFF_FFFFL;
        longDataBytes = start.getLong(Long.BYTES);
      }
    }
  }

  /** A program that cannot go back to fill in the length leaves 0, or about 2 or 4 GiB. */
  private static WavHeader ofGiven(AudioFormat format, long dataBytes, long rest) {
    boolean isUnknown = dataBytes == 0 ? rest <= 0 || isLargest(rest) : isLargest(dataBytes);
    return isUnknown
        ? new WavHeader(format, AudioSystem.NOT_SPECIFIED, 0)
        : of(format, dataBytes, rest);
  }

  private static boolean isLargest(long length) {
    return (length >= 0x7FFF_0000L && length <= 0x8000_0000L) || length >= 0xFFFF_0000L;
  }

  private static WavHeader of(AudioFormat format, long dataBytes, long rest) {
    long frames = dataBytes / format.getFrameSize();
    long declared = Math.max(rest, dataBytes + dataBytes % 2);
    return new WavHeader(format, frames, declared - frames * format.getFrameSize());
  }

  private static AudioFormat interpret(ByteBuffer chunk) throws IOException {
    // The JDK knows A-law, mu-law and Ambisonics only by the tag with which a subformat starts.
    if (chunk.getShort(TAG_AT) == EXTENSIBLE && chunk.limit() == EXAMINED_BYTES) {
      chunk.putShort(TAG_AT, chunk.getShort(SUBFORMAT_AT));
    }
    ByteBuffer bare = ByteBuffer.allocate(44).order(LITTLE_ENDIAN);
    bare.put("RIFF".getBytes(ISO_8859_1)).putInt(bare.capacity() - CHUNK_HEADER_BYTES);
    bare.put("WAVEfmt ".getBytes(ISO_8859_1)).putInt(BASIC_FORMAT_BYTES);
    bare.put(chunk.slice(0, BASIC_FORMAT_BYTES)).put("data".getBytes(ISO_8859_1));
    try {
      InputStream file = new ByteArrayInputStream(bare.array());
      return checked(
          AudioSystem.getAudioFileFormat(file).getFormat(), chunk.getShort(FRAME_SIZE_AT));
    } catch (UnsupportedAudioFileException | ArithmeticException e) {
      throw new UnreadableFileException(
          "its samples are compressed, or its header is damaged (WAV format 0x%04X); convert it to PCM or float"
              .formatted(chunk.getShort(TAG_AT)));
    }
  }

  private static AudioFormat checked(AudioFormat format, int frameSize)
      throws UnreadableFileException {
    int tracks = format.getChannels();
    int bytes = (format.getSampleSizeInBits() + 7) / 8;
    boolean isSize =
        switch (format.getEncoding().toString()) {
          case "PCM_FLOAT" -> bytes == Float.BYTES || bytes == Double.BYTES;
          case "PCM_SIGNED" -> bytes > 1 && bytes <= Integer.BYTES;
          default -> format.getSampleSizeInBits() == Byte.SIZE;
        };
    if (tracks > MAX_TRACKS) {
      throw new UnreadableFileException("it has " + tracks + " tracks; the most is " + MAX_TRACKS);
    }
    if (!isSize || tracks < 1 || frameSize != tracks * bytes || format.getSampleRate() < 1) {
      throw new UnreadableFileException(
          "its WAV header gives no usable format: %d tracks of %d bits in frames of %d bytes, at %d Hz"
              .formatted(
                  tracks, format.getSampleSizeInBits(), frameSize, (long) format.getSampleRate()));
    }
    return format;
  }

  private static ByteBuffer take(InputStream in, int count) throws IOException {
    byte[] bytes = new byte[count];
    IOUtils.readFully(in, bytes);
    return ByteBuffer.wrap(bytes).order(LITTLE_ENDIAN);
  }
}
