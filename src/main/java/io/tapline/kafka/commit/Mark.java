package io.tapline.kafka.commit;

/**
 * A record in the {@link CommitLog}.
 *
 * @param offset where it lies
 * @param token tells it from another that takes its offset after the log has lost its tail
 */
record Mark(long offset, long token) {
  /** Stands for the last mark of a slot that has none. */
  static final Mark NONE = new Mark(-1, 0);
}
