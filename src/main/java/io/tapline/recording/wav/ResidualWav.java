package io.tapline.recording.wav;

import static java.nio.ByteOrder.LITTLE_ENDIAN;
import static java.nio.file.StandardOpenOption.DELETE_ON_CLOSE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import io.tapline.channel.Output;
import io.tapline.channel.Reject;
import io.tapline.channel.Result;
import io.tapline.config.TaplineException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.Consumer;
import javax.sound.sampled.AudioFileFormat;
import javax.sound.sampled.AudioFormat;
import javax.sound.sampled.AudioFormat.Encoding;
import javax.sound.sampled.AudioInputStream;
import javax.sound.sampled.AudioSystem;

/**
 * Writes the residuals of a {@link WavReader}'s samples as a WAV file that lines up with its input.
 * They wait as floats in a scratch file, since only the end shows whether integers would clip.
 */
public final class ResidualWav implements Consumer<Output>, AutoCloseable {
  /** A WAV file's length, header included, must fit 32 bits. */
  private static final long MAX_SAMPLES = (0xFFFF_FFFFL - 64) / Float.BYTES;

  private static final int BUFFER_BYTES = 1 << 16;

  private final Path file;
  private final AudioFormat input;
  private final int tracks;
  private final FileChannel scratch;
  private final ByteBuffer buffer = ByteBuffer.allocate(BUFFER_BYTES).order(LITTLE_ENDIAN);
  private long samples;
  private float peak;

  /** Leaves the file as it is until {@link #finish}. */
  public ResidualWav(Path file, WavReader source) throws IOException {
    this.file = file;
    input = source.signal.format();
    tracks = source.tracks.size();
    // Beside the file, since the folder for temporary files may be held in memory.
    Path path = Files.createTempFile(file.toAbsolutePath().resolveSibling("."), ".residual", "");
    scratch = FileChannel.open(path, READ, WRITE, DELETE_ON_CLOSE);
  }

  /** Takes each sample's result or reject, in order. One that has no residual is silence. */
  @Override
  public void accept(Output output) {
    if (output instanceof Result result) {
      add(result.hasPrediction() ? result.residual() : 0);
    } else if (output instanceof Reject) {
      add(0);
    }
  }

  /**
   * Writes the file: at the input's depth but at least 16 bits, or in floats if that would clip.
   */
  public void finish(Consumer<String> warnings) {
    boolean isFloat = input.getEncoding().equals(Encoding.PCM_FLOAT);
    if (!isFloat && peak > 1) {
      isFloat = true;
      warnings.accept(
          "the residual reaches %s times full scale, so %s holds floats, which do not clip"
              .formatted(peak, file));
    }
    int bytes = isFloat ? Float.BYTES : Math.max(input.getFrameSize() / input.getChannels(), 2);
    float rate = input.getSampleRate();
    Encoding encoding = isFloat ? Encoding.PCM_FLOAT : Encoding.PCM_SIGNED;
    AudioFormat format =
        new AudioFormat(encoding, rate, Byte.SIZE * bytes, tracks, bytes * tracks, rate, false);
    try {
      drain();
      InputStream floats = Channels.newInputStream(scratch.position(0));
      InputStream data = isFloat ? floats : new QuantisedStream(floats, bytes);
      AudioSystem.write(
          new AudioInputStream(data, format, samples / tracks),
          AudioFileFormat.Type.WAVE,
          file.toFile());
    } catch (IOException e) {
      throw failure(e);
    }
  }

  @Override
  public void close() throws IOException {
    scratch.close();
  }

  private void add(double residual) {
    if (++samples > MAX_SAMPLES) {
      throw new TaplineException("the residual is too long for a WAV file; split the recording");
    }
    float sample = (float) Math.max(-Float.MAX_VALUE, Math.min(Float.MAX_VALUE, residual));
    peak = Math.max(peak, Math.abs(sample));
    if (!buffer.putFloat(sample).hasRemaining()) {
      drain();
    }
  }

  private void drain() {
    try {
      for (buffer.flip(); buffer.hasRemaining(); ) {
        scratch.write(buffer);
      }
      buffer.clear();
    } catch (IOException e) {
      throw failure(e);
    }
  }

  private TaplineException failure(IOException e) {
    return new TaplineException("cannot write the residual to " + file + ": " + e.getMessage(), e);
  }
}
