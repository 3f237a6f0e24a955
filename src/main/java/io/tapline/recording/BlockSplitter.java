package io.tapline.recording;

import io.tapline.channel.Input;
import io.tapline.config.InputSettings.Format;
import io.tapline.format.BadRecord;
import io.tapline.format.RecordContext;
import io.tapline.format.WrongFormatHint;
import io.tapline.format.binary.BinaryBlockDecoder;
import io.tapline.format.input.RecordDecoder;
import io.tapline.recording.source.UnreadableFileException;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;
import java.util.function.Consumer;

/** A file of binary blocks, one after another. A block's "line" is its number from 1. */
final class BlockSplitter {
  private BlockSplitter() {}

  static void read(InputStream file, RecordDecoder decoder, Consumer<Input> out)
      throws IOException {
    InputStream in = new BufferedInputStream(file, 1 << 16);
    for (long number = 1; ; number++) {
      byte[] header = in.readNBytes(BinaryBlockDecoder.HEADER_BYTES);
      if (header.length == 0) {
        return;
      }
      byte[] block = Arrays.copyOf(header, length(header, number));
      int size = header.length + in.readNBytes(block, header.length, block.length - header.length);
      decoder.decode(block, 0, size, RecordContext.ofLine(number, out));
    }
  }

  /** After a faulty header there is no telling where the next block starts. */
  private static int length(byte[] header, long number) throws UnreadableFileException {
    if (header.length < BinaryBlockDecoder.HEADER_BYTES) {
      return header.length;
    }
    try {
      if (!WrongFormatHint.isBlock(header, 0, header.length)) {
        throw WrongFormatHint.fault(header, 0, header.length, Format.BINARY);
      }
      return BinaryBlockDecoder.length(header, 0, header.length);
    } catch (BadRecord fault) {
      throw new UnreadableFileException("block " + number + ": " + fault.getMessage());
    }
  }
}
