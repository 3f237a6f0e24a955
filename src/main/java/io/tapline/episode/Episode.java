package io.tapline.episode;

import io.tapline.state.StateReader;
import io.tapline.state.StateWriter;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * What people have been told of one detector's trouble. It outlives the detector, so that an
 * episode is closed even if the model that opened it is gone.
 */
public final class Episode {
  /** An episode is worse once it is this many times as severe as was last said. */
  private static final double WORSE = 3;

  /** What there is to tell. */
  public enum Change {
    OPEN,
    WORSE,
    CLOSED;

    /** As records spell it. */
    public String label() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  public final Mute mute = new Mute();

  private boolean open;
  private long openedAt;
  private double peak;
  private double told;
  private Symptom symptom = Symptom.SPIKE;

  /** Takes the judgement of result {@code n}. Null if there is nothing to tell. */
  public @Nullable Change follow(Judgement judgement, long n, long time) {
    boolean muted = mute.covers(time);
    if (!judgement.inTrouble()) {
      return close() ? Change.CLOSED : null;
    }
    double severity = judgement.severity();
    symptom = judgement.symptom();
    peak = open ? Math.max(peak, severity) : severity;
    // Trouble that has outlasted a mute opens only if it is not already fading.
    if (muted || severity <= (open ? WORSE * told : 1)) {
      return null;
    }
    told = peak;
    if (open) {
      return Change.WORSE;
    }
    open = true;
    openedAt = n;
    return Change.OPEN;
  }

  /** Ends the episode, and says whether one was open. */
  public boolean close() {
    boolean wasOpen = open;
    open = false;
    return wasOpen;
  }

  public boolean isOpen() {
    return open;
  }

  /** The name that all records of the latest episode share. */
  public String id(String owner) {
    return owner + "@" + openedAt;
  }

  public double peak() {
    return peak;
  }

  public Symptom symptom() {
    return symptom;
  }

  public void save(StateWriter out) {
    out.writeBoolean(open);
    out.writeLong(openedAt);
    out.writeDouble(peak);
    out.writeDouble(told);
    out.writeWord(symptom.name());
    mute.save(out);
  }

  public void load(StateReader in) {
    open = in.readBoolean();
    openedAt = in.readLong();
    peak = in.readDouble();
    told = in.readDouble();
    symptom = Symptom.valueOf(in.readWord());
    mute.load(in);
  }
}
