package io.tapline.align;

import io.tapline.channel.Alarm;
import io.tapline.channel.Control;
import io.tapline.channel.GroupResult;
import io.tapline.channel.Reject;
import io.tapline.channel.Reject.Reason;
import io.tapline.channel.Timed;
import io.tapline.episode.Episode;
import io.tapline.episode.Episode.Change;
import io.tapline.group.GroupDetector;
import io.tapline.state.StateReader;
import io.tapline.state.StateWriter;
import java.util.List;
import java.util.Map;

/** The sensors of one machine, judged together: a result for each frame, and episodes. */
final class Group implements Meeting {
  private static final String PREFIX = "g:";

  private final String name;
  private final Surroundings around;
  private final Episode episode = new Episode();
  private Roster roster;
  private long count;
  private long lastTime = Timed.NO_TIME;
  private boolean frozen;

  Group(String key, Surroundings around) {
    name = key.substring(PREFIX.length());
    this.around = around;
    roster = new Roster(name, around, this::judge);
  }

  static String key(String name) {
    return PREFIX + name;
  }

  static boolean isKey(String key) {
    return key.startsWith(PREFIX);
  }

  @Override
  public void take(List<Routed> samples) {
    roster.take(samples, count);
  }

  private void judge(long time, double[] values, boolean afterGap) {
    GroupDetector detector = roster.detector();
    if (afterGap) {
      detector.gap();
    }
    detector.freeze(frozen);
    detector.update(values);
    lastTime = time;
    Change change = episode.follow(detector, ++count, time);
    around.give(
        new GroupResult(
            name, count, time, detector.severity(), change == Change.OPEN, roster.tags()));
    if (change != null) {
      tell(change, change == Change.CLOSED && detector.accepted(), roster.blame());
    }
  }

  private void tell(Change change, boolean accepted, Map<String, Double> blame) {
    around.give(
        new Alarm(
            name,
            true,
            episode.id(name),
            change,
            count,
            lastTime,
            episode.symptom(),
            episode.peak(),
            accepted,
            Double.NaN,
            Double.NaN,
            blame,
            roster.tags()));
  }

  @Override
  public void pass(Timed input) {
    Control control = (Control) input;
    if (count == 0 && control.asPattern().isPresent()) {
      around.give(control.asPattern().get());
      return;
    }
    switch (control.action()) {
      case FREEZE -> frozen = true;
      case RESUME -> frozen = false;
      case RESET -> retire();
      case MUTE -> mute(control);
      case FORECAST -> refuse(control, "only a channel gives forecasts");
      case SET -> refuse(control, "only a channel has a model; a group's sensitivity is in groups");
    }
  }

  private void mute(Control control) {
    if (count > 0 && lastTime == Timed.NO_TIME) {
      refuse(control, "a mute needs samples with times");
    } else {
      episode.mute.start(control.length().toMillis(), control.time(), lastTime);
    }
  }

  private void refuse(Control control, String why) {
    around.give(Reject.of(control, Reason.BAD_CONTROL, why));
  }

  /** The count stays, so that no id of an episode is used twice. */
  @Override
  public boolean retire() {
    if (episode.close()) {
      tell(Change.CLOSED, false, roster.blame());
    }
    frozen = false;
    roster = new Roster(name, around, this::judge);
    return count > 0;
  }

  @Override
  public long footprint() {
    return roster.footprint();
  }

  GroupSummary summary() {
    return new GroupSummary(
        name,
        roster.names(),
        count,
        lastTime,
        roster.detector().isWarm(),
        frozen,
        episode.isOpen() ? episode.id(name) : null);
  }

  @Override
  public void save(StateWriter out) {
    out.writeLong(count);
    out.writeLong(lastTime);
    out.writeBoolean(frozen);
    episode.save(out);
    roster.save(out);
  }

  @Override
  public void load(StateReader in) {
    read(in);
    if (roster.hasOnlyStrangers()) {
      retire();
    } else {
      roster.dropStrangers();
    }
  }

  /** Takes up what was saved, whatever the settings. */
  void read(StateReader in) {
    count = in.readLong();
    lastTime = in.readLong();
    frozen = in.readBoolean();
    episode.load(in);
    roster.load(in);
  }
}
