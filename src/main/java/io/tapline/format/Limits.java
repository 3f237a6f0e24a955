package io.tapline.format;

import io.tapline.channel.Reject.Reason;
import io.tapline.filter.Shape;

/** The sizes past which input is refused. They bound the memory that one record can take. */
final class Limits {
  /** Four times what a stock broker accepts. */
  static final int RECORD_BYTES = 4 << 20;

  /** In a record, and so in a block: more than the densest JSON fits into a stock broker's 1 MB. */
  static final int VALUES = 600_000;

  static final int NESTING = 64;
  static final int NAME_BYTES = 1024;

  private Limits() {}

  static Fault recordTooLarge() {
    return new Fault(Reason.TOO_LARGE, "the record is larger than " + RECORD_BYTES + " bytes");
  }

  static Fault tooManyValues() {
    return new Fault(Reason.TOO_LARGE, "the record holds more than " + VALUES + " values");
  }

  static Fault tooDeep() {
    return new Fault(Reason.TOO_LARGE, "the record is nested more than " + NESTING + " deep");
  }

  static Fault nameTooLong() {
    return new Fault(Reason.TOO_LARGE, "the channel's name is over " + NAME_BYTES + " bytes long");
  }

  static Fault tooManyRegressors() {
    return new Fault(Reason.TOO_LARGE, "x has more than " + Shape.MAX_REGRESSORS + " entries");
  }
}
