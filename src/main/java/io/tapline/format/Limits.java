package io.tapline.format;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.tapline.channel.Reject.Reason;
import io.tapline.filter.Shape;

/** The sizes past which input is refused. They bound the memory that one record can take. */
public final class Limits {
  /** Four times what a stock broker accepts. */
  public static final int RECORD_BYTES = 4 << 20;

  /** In a record, and so in a block: more than the densest JSON fits into a stock broker's 1 MB. */
  public static final int VALUES = 600_000;

  public static final int NESTING = 64;
  public static final int NAME_BYTES = 1024;

  private Limits() {}

  public static boolean isTooLongAName(String name) {
    // No character takes more than three bytes.
    return 3 * name.length() > NAME_BYTES && name.getBytes(UTF_8).length > NAME_BYTES;
  }

  public static BadRecord recordTooLarge() {
    return new BadRecord(Reason.TOO_LARGE, "the record is larger than " + RECORD_BYTES + " bytes");
  }

  public static BadRecord tooManyValues() {
    return new BadRecord(Reason.TOO_LARGE, "the record holds more than " + VALUES + " values");
  }

  public static BadRecord tooDeep() {
    return new BadRecord(Reason.TOO_LARGE, "the record is nested more than " + NESTING + " deep");
  }

  public static BadRecord nameTooLong() {
    return new BadRecord(
        Reason.TOO_LARGE, "the channel's name is over " + NAME_BYTES + " bytes long");
  }

  public static BadRecord tooManyRegressors() {
    return new BadRecord(Reason.TOO_LARGE, "x has more than " + Shape.MAX_REGRESSORS + " entries");
  }
}
