package io.tapline.state;

import java.util.function.Consumer;

/**
 * The parts of a channel's saved state. Each is written as its tag (1 byte), its version (1), its
 * length (4) and its bytes. A tag is never reused, and a change to a part's bytes raises its
 * version.
 */
public enum StateSection {
  MODEL(1, 1),
  LEARNER(2, 1),
  DETECTOR(3, 2),
  MSE(4, 1),
  FIXED_STEP(5, 1),
  JUMP_GUARD(6, 1),
  HISTORY(7, 1),
  CHANGES(8, 1),
  DEVIATIONS(9, 1),
  MIXER(10, 1),
  RIDGE_FIT(11, 1),
  MIXER_OF_X(12, 1),
  RIDGE_FIT_OF_X(13, 1),
  WATCHDOG(14, 1),
  RANGE(15, 1),
  SEASONS(16, 1),
  ERROR_SEASONS(17, 1),
  FORECASTER(18, 1),
  SET_ASIDE(19, 1),
  RUNAWAY_GUARD(20, 1),
  EPISODES(21, 1),
  TAGS(22, 1),
  OVERRIDES(23, 1);

  final int tag;
  final int version;

  StateSection(int tag, int version) {
    this.tag = tag;
    this.version = version;
  }

  /** Writes this section, with what {@code body} writes in it. */
  public void write(StateWriter out, Consumer<StateWriter> body) {
    out.writeSection(tag, version, body);
  }

  /** Refuses a version that only a later release can read. */
  public static void requireKnown(int version, int newest) {
    if (version < 1 || version > newest) {
      throw new IllegalArgumentException(
          "this state has format version %d and this Tapline reads up to %d; use the newer release that wrote it"
              .formatted(version, newest));
    }
  }
}
