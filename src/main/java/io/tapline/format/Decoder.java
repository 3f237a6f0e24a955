package io.tapline.format;

/** Reads records of one notation. It reuses its buffers, so each thread needs its own. */
public interface Decoder {
  /**
   * Gives the record's inputs to its context. A blank record gives none.
   *
   * @throws BadRecord for a fault that spoils the rest of the record
   */
  void decode(byte[] bytes, int from, int to, RecordContext context) throws BadRecord;
}
