package io.tapline.group;

/** The four signs of trouble, as indexes into arrays. */
final class Sign {
  /** One frame of a member is far from what the last frame and the other members imply. */
  static final int SPIKE = 0;

  /** Many members at once are far from what the last frame implies. */
  static final int JUMP = 1;

  /** A member has lately been harder to predict than it used to be. */
  static final int ERRATIC = 2;

  /** A member has lately kept to one side of what the other members imply. */
  static final int OFFSET = 3;

  static final int COUNT = 4;

  private Sign() {}
}
