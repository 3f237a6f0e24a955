package io.tapline.recording.wav;

import static java.nio.ByteOrder.LITTLE_ENDIAN;

import io.tapline.recording.source.UnreadableFileException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.util.function.Consumer;
import javax.sound.sampled.AudioFormat;
import javax.sound.sampled.AudioFormat.Encoding;
import javax.sound.sampled.AudioInputStream;
import javax.sound.sampled.AudioSystem;

/** A WAV file, read a frame at a time: one sample of each track, with full scale as 1. */
public final class WavInput {
  private static final int BUFFER_BYTES = 1 << 16;

  final String name;

  private final InputStream file;
  private final WavHeader header;
  private final AudioInputStream samples;
  private final boolean isFloat;
  private final int sampleBytes;
  private final ByteBuffer buffer = ByteBuffer.allocate(BUFFER_BYTES).order(LITTLE_ENDIAN).limit(0);
  private long frames;

  /** Reads the header. The name is for messages. */
  public WavInput(String name, InputStream file) throws IOException {
    this.name = name;
    this.file = file;
    header = WavHeader.read(file);
    AudioInputStream stored = new AudioInputStream(file, format(), header.frames());
    Encoding encoding = format().getEncoding();
    boolean isCompanded = encoding.equals(Encoding.ALAW) || encoding.equals(Encoding.ULAW);
    samples = isCompanded ? AudioSystem.getAudioInputStream(Encoding.PCM_SIGNED, stored) : stored;
    isFloat = encoding.equals(Encoding.PCM_FLOAT);
    sampleBytes = samples.getFormat().getFrameSize() / tracks();
  }

  AudioFormat format() {
    return header.format();
  }

  int tracks() {
    return format().getChannels();
  }

  /** Samples a second. */
  long rate() {
    return (long) format().getSampleRate();
  }

  /** How many frames have been read. */
  long frames() {
    return frames;
  }

  /** Fills the frame, unless the samples have ended. */
  boolean next(double[] frame) {
    if (!buffer.hasRemaining() && !refill()) {
      return false;
    }
    for (int track = 0; track < frame.length; track++) {
      frame[track] = isFloat ? nextFloat() : nextInteger();
    }
    frames++;
    return true;
  }

  /** Once the samples have ended, says if the file is shorter or longer than its header says. */
  void checkLength(Consumer<String> warnings) {
    if (frames < header.frames()) {
      warnings.accept(
          "%s is cut short: it has %d of the %d samples that its header gives"
              .formatted(name, frames, header.frames()));
      return;
    }
    try {
      long surplus = file.transferTo(OutputStream.nullOutputStream()) - header.trailerBytes();
      if (surplus > 0) {
        warnings.accept(
            "%s has %d bytes beyond the end that its header gives, which were not used"
                .formatted(name, surplus));
      }
    } catch (IOException e) {
      throw UnreadableFileException.explain(name, e);
    }
  }

  private boolean refill() {
    try {
      int count;
      do {
        // Only whole frames are given, so none while a pipe has sent just a part of one.
        count = samples.read(buffer.array());
      } while (count == 0);
      return buffer.position(0).limit(Math.max(count, 0)).hasRemaining();
    } catch (IOException e) {
      throw UnreadableFileException.explain(name, e);
    }
  }

  private double nextFloat() {
    return sampleBytes == Float.BYTES ? buffer.getFloat() : buffer.getDouble();
  }

  /** The JDK's conversion scales the two signs differently, and keeps only 24 bits. */
  private double nextInteger() {
    int sample = 0;
    for (int i = 0; i < sampleBytes; i++) {
      sample = (sample >>> Byte.SIZE) | (buffer.get() << (Integer.SIZE - Byte.SIZE));
    }
    // Samples of one byte are unsigned.
    return (sampleBytes == 1 ? sample ^ Integer.MIN_VALUE : sample) * 0x1p-31;
  }
}
