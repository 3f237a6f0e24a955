package io.tapline.episode;

/** What a detector makes of its latest sample or frame. */
public interface Judgement {
  /** No score or severity is larger, so that a chart or a float32 column holds them all. */
  double MAX_SEVERITY = 1e6;

  /** How unusual it is, from 0. Trouble begins when this passes 1. */
  double severity();

  /** True from the sample at which trouble begins, and false from the one at which it ends. */
  boolean inTrouble();

  /** Whether trouble has just ended by becoming the new normal. */
  boolean accepted();

  /** Of the present trouble as judged so far, or of the one that has just ended. */
  Symptom symptom();
}
