package io.tapline.alarm;

import io.tapline.episode.Judgement;
import io.tapline.episode.Symptom;
import io.tapline.state.SavedSections;
import io.tapline.state.StateReader;
import io.tapline.state.StateSection;
import io.tapline.state.StateWriter;
import org.jspecify.annotations.Nullable;

/**
 * Scores a channel's residuals, and decides when it is in trouble.
 *
 * <p>Real signals are far from Gaussian, so no fixed number of deviations suits them all. Instead,
 * each {@link Statistic} is compared with its own {@link UsualRange}. A sample is unusual when one
 * leaves that by a margin: a part of its width, which suits rough signals, plus some deviations,
 * which keeps plain noise quiet.
 */
public final class Detector implements Judgement {
  private static final int SCORE_WARM_UP = 32;

  /** A sample is calm below this severity. */
  private static final double CALM = 0.9;

  /** In a frozen channel the long mean must be well inside too, so that a drift stays open. */
  private static final double FROZEN_CALM = 0.6;

  private final ResidualScale scale = new ResidualScale();
  private final Gaps gaps = new Gaps();
  private final Recurrence recurrence = new Recurrence();
  private final Normal normal;
  private @Nullable Trouble trouble;

  // Of the latest sample.
  private double score;
  private boolean accepted;
  private Symptom symptom = Symptom.SPIKE;

  public Detector(double sensitivity) {
    normal = new Normal(sensitivity);
  }

  /**
   * Takes what a season makes usual for the next sample.
   *
   * @param usual NaN if the season has no say in that sample
   * @param cyclesSeen how many times the season has come round
   */
  public void expect(double usual, double cyclesSeen) {
    normal.expect(usual, cyclesSeen);
  }

  /** Takes one sample's outcome. A frozen channel keeps its idea of normal, once it has one. */
  public void update(double value, double residual, long time, boolean frozen) {
    boolean keeps = frozen && normal.isWarm();
    boolean scoring = normal.count >= SCORE_WARM_UP;
    double size = Math.abs(residual);
    double deviation = scale.get();
    score = scoring ? limit(size / deviation) : 0;
    normal.unit = keeps ? normal.unit : deviation;
    double missed = gaps.cross(time);
    if (missed > 0 && normal.count > 0) {
      normal.bridge(value, missed);
    }
    double move = normal.count == 0 ? 0 : Math.abs(value - scale.lastValue());
    double excused = gaps.excuse(size, normal.unit, missed > 0 ? Math.max(size, move) : 0);
    normal.add(value, excused, move, scale.resolution(value), keeps);
    normal.judge();
    follow(keeps);
    scale.add(value, size, scoring);
  }

  /** The size of the latest residual in deviations of the earlier ones; 0 during warm-up. */
  public double score() {
    return score;
  }

  @Override
  public double severity() {
    return limit(normal.severity);
  }

  @Override
  public boolean inTrouble() {
    return trouble != null;
  }

  @Override
  public boolean accepted() {
    return accepted;
  }

  @Override
  public Symptom symptom() {
    return symptom;
  }

  public void save(StateWriter out) {
    StateSection.DETECTOR.write(out, this::write);
  }

  public void load(SavedSections saved) {
    if (saved.version(StateSection.DETECTOR) == 1) {
      saved.read(StateSection.DETECTOR, in -> FirstDetector.read(in, scale, normal));
    } else {
      saved.read(StateSection.DETECTOR, this::read);
    }
  }

  private void follow(boolean frozen) {
    accepted = false;
    recurrence.countSample();
    if (trouble == null && normal.severity > 1) {
      trouble = new Trouble(normal.worst);
      recurrence.startEpisode();
    }
    Trouble present = trouble;
    if (present == null) {
      normal.pass(frozen);
      return;
    }
    boolean drifted = frozen && normal.longMeanSeverity > FROZEN_CALM;
    present.add(
        normal.unusualBits,
        normal.severity < CALM && !(drifted && present.involves(Statistic.LONG_MEAN)));
    symptom = present.symptom();
    boolean passed = present.hasPassed(frozen);
    accepted = !frozen && (present.hasLasted() || (passed && normal.isOutgrown()));
    if (accepted || passed) {
      trouble = null;
      if (!frozen) {
        normal.absorb(present, recurrence.endEpisode(normal.range(present.cause)), accepted);
      }
    }
  }

  private void write(StateWriter out) {
    scale.save(out);
    gaps.save(out);
    recurrence.save(out);
    normal.save(out);
    out.writeBoolean(trouble != null);
    if (trouble != null) {
      trouble.save(out);
    }
  }

  private void read(StateReader in) {
    scale.load(in);
    gaps.load(in);
    recurrence.load(in);
    normal.load(in);
    trouble = in.readBoolean() ? Trouble.load(in) : null;
  }

  private static double limit(double number) {
    return number < MAX_SEVERITY ? number : MAX_SEVERITY;
  }
}
