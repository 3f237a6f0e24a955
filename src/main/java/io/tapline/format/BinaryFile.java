package io.tapline.format;

import io.tapline.channel.Input;
import io.tapline.config.InputSettings.Format;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;
import java.util.function.Consumer;

/** A file of binary blocks, one after another. A block's "line" is its number from 1. */
final class BinaryFile {
  private BinaryFile() {}

  static void read(InputStream file, RecordDecoder decoder, Consumer<Input> out)
      throws IOException {
    InputStream in = new BufferedInputStream(file, 1 << 16);
    for (long number = 1; ; number++) {
      byte[] header = in.readNBytes(BinaryBlocks.HEADER_BYTES);
      if (header.length == 0) {
        return;
      }
      byte[] block = Arrays.copyOf(header, length(header, number));
      int size = header.length + in.readNBytes(block, header.length, block.length - header.length);
      decoder.decode(block, 0, size, Envelope.ofLine(number, out));
    }
  }

  /** After a faulty header there is no telling where the next block starts. */
  private static int length(byte[] header, long number) throws Unreadable {
    if (header.length < BinaryBlocks.HEADER_BYTES) {
      return header.length;
    }
    try {
      if (!BinaryBlocks.startsAt(header, 0, header.length)) {
        throw Lookalikes.fault(header, 0, header.length, Format.BINARY);
      }
      return BinaryBlocks.length(header, 0, header.length);
    } catch (Fault fault) {
      throw new Unreadable("block " + number + ": " + fault.getMessage());
    }
  }
}
