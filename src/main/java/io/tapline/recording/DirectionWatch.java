package io.tapline.recording;

import io.tapline.channel.Input;
import io.tapline.channel.Timed;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Consumer;

/** Notices a recording that has its newest sample first. */
final class DirectionWatch implements Consumer<Input> {
  private static final int MAX_INPUTS = 10_000;

  /** So many steps back, and three for each step forward, are no chance. */
  private static final int LEAST_BACK = 2;

  private static final int BACK_PER_FORWARD = 3;

  private final Consumer<String> advice;
  private final Map<String, Long> latest = new HashMap<>();
  private int inputsLeft = MAX_INPUTS;
  private int back;
  private int forward;

  DirectionWatch(Consumer<String> advice) {
    this.advice = advice;
  }

  @Override
  public void accept(Input input) {
    if (inputsLeft == 0 || !(input instanceof Timed timed) || timed.time() == Timed.NO_TIME) {
      return;
    }
    inputsLeft--;
    Long before = latest.put(timed.channel(), timed.time());
    back += before != null && timed.time() < before ? 1 : 0;
    forward += before != null && timed.time() > before ? 1 : 0;
    if (back >= LEAST_BACK && back > BACK_PER_FORWARD * forward) {
      inputsLeft = 0;
      advice.accept(
          "its times run backwards, and so does what is learned; sort it oldest first, or set"
              + " input.reorder, such as to 1s, if it has under 250,000 samples");
    }
  }
}
