package io.tapline.alarm;

import io.tapline.episode.Symptom;
import io.tapline.state.StateReader;
import io.tapline.state.StateWriter;
import java.util.List;

/** One spell in which a channel is unusual: which statistics say so, and when it is over. */
final class Trouble {
  /** It is over after so many calm samples in a row. A frozen channel must be surer. */
  private static final int CALM_SAMPLES = 8;

  private static final int FROZEN_CALM_SAMPLES = 64;

  /** A change that has lasted so many samples is the new normal. */
  private static final int ACCEPTED_AFTER = 32;

  /** A signal that has gone quiet is given longer, since its sensor may have come loose. */
  private static final int QUIET_ACCEPTED_AFTER = 1000;

  /** Counts are halved here, which keeps their proportions. */
  private static final int MAX_LENGTH = 1 << 30;

  /** The statistic that opened it. */
  final Statistic cause;

  /** For each statistic, the samples in which it was unusual. */
  private final int[] unusual = new int[Statistic.values().length];

  private int length;
  private int calm;

  /** Samples since the channel was last stuck. */
  private int lively;

  Trouble(Statistic cause) {
    this.cause = cause;
  }

  /** Takes a sample, with a bit for each statistic that is unusual in it. */
  void add(int unusualBits, boolean isCalm) {
    if (++length == MAX_LENGTH) {
      length /= 2;
      for (int i = 0; i < unusual.length; i++) {
        unusual[i] -= unusual[i] / 2;
      }
    }
    for (int i = 0; i < unusual.length; i++) {
      unusual[i] += unusualBits >> i & 1;
    }
    calm = isCalm ? calm + 1 : 0;
    boolean stuck =
        (unusualBits & Statistic.RUN.bit()) != 0
            || ((unusualBits & Statistic.QUIET.bit()) != 0 && length < QUIET_ACCEPTED_AFTER);
    lively = stuck ? 0 : Math.min(lively + 1, ACCEPTED_AFTER);
  }

  boolean hasPassed(boolean frozen) {
    return calm >= (frozen ? FROZEN_CALM_SAMPLES : CALM_SAMPLES);
  }

  /** Whether it has become the normal. A value that does not change never does. */
  boolean hasLasted() {
    return lively == ACCEPTED_AFTER && calm == 0;
  }

  boolean involves(Statistic statistic) {
    return unusual[statistic.index] > 0;
  }

  /** Whether a statistic was unusual for at least half of it. */
  boolean isMarkedBy(Statistic statistic) {
    return involves(statistic) && 2 * unusual[statistic.index] >= length - calm;
  }

  Symptom symptom() {
    if (involves(Statistic.RUN) || involves(Statistic.QUIET)) {
      return Symptom.STUCK;
    }
    // A spike moves the short mean too, but only while it makes a burst.
    int bursts = unusual[Statistic.BURST.index];
    for (Statistic mean : Statistic.MEANS) {
      if (isMarkedBy(mean) && unusual[mean.index] > bursts) {
        return Symptom.SHIFT;
      }
    }
    return 4L * unusual[Statistic.NOISE.index] > length - calm ? Symptom.NOISIER : Symptom.SPIKE;
  }

  void save(StateWriter out) {
    out.writeByte(cause.index);
    out.writeInts(unusual);
    out.writeInt(length);
    out.writeByte(calm);
    out.writeByte(lively);
  }

  static Trouble load(StateReader in) {
    Trouble trouble = new Trouble(List.of(Statistic.values()).get(in.readByte()));
    in.readInts(trouble.unusual);
    trouble.length = in.readInt();
    trouble.calm = in.readByte();
    trouble.lively = in.readByte();
    return trouble;
  }
}
