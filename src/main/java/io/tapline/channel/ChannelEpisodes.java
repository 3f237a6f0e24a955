package io.tapline.channel;

import io.tapline.episode.Episode;
import io.tapline.episode.Episode.Change;
import io.tapline.episode.Judgement;
import io.tapline.episode.Symptom;
import io.tapline.state.SavedSections;
import io.tapline.state.StateReader;
import io.tapline.state.StateSection;
import io.tapline.state.StateWriter;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** A channel's alarms: the episode of its detector, and beside it one of silence. */
final class ChannelEpisodes {
  final Episode episode = new Episode();

  private final Channel channel;

  /** Of the open episodes, which a reset closes with no sample at hand to give it. */
  private String name = "";

  /** Empty unless a silence is open. */
  private String silenceId = "";

  /** False before the first sample, and after a reset. */
  private boolean expectsSamples;

  private List<Alarm> news = List.of();

  ChannelEpisodes(Channel channel) {
    this.channel = channel;
  }

  /** The alarms since the last call. */
  List<Alarm> take() {
    List<Alarm> taken = news;
    news = List.of();
    return taken;
  }

  Optional<String> openId() {
    String id = silenceId.isEmpty() && episode.isOpen() ? episode.id(name) : silenceId;
    return Optional.of(id).filter(found -> !found.isEmpty());
  }

  boolean awaitsSample() {
    return expectsSamples && silenceId.isEmpty();
  }

  /** Call just before an input's first sample is counted. */
  void hear(Timed input) {
    expectsSamples = true;
    if (!silenceId.isEmpty()) {
      closeSilence(channel.count + 1, input.time());
    }
  }

  /** Takes the sample that was just counted, and says whether an episode opens with it. */
  boolean follow(String owner, long time, double value, double expected, Judgement judgement) {
    Change change = episode.follow(judgement, channel.count, time);
    if (change != null) {
      name = owner;
      tell(change, time, change == Change.CLOSED && judgement.accepted(), value, expected);
    }
    return change == Change.OPEN;
  }

  void openSilence(String owner, long time) {
    name = owner;
    String id = owner + "@" + channel.count;
    silenceId = episode.isOpen() && id.equals(episode.id(owner)) ? id + "-silent" : id;
    tellOfSilence(Change.OPEN, channel.count, time);
  }

  void reset() {
    expectsSamples = false;
    if (episode.close()) {
      tell(Change.CLOSED, channel.lastTime, false, Double.NaN, Double.NaN);
    }
    if (!silenceId.isEmpty()) {
      closeSilence(channel.count, channel.lastTime);
    }
  }

  private void closeSilence(long n, long time) {
    tellOfSilence(Change.CLOSED, n, time);
    silenceId = "";
  }

  private void tell(Change change, long time, boolean accepted, double value, double expected) {
    add(
        new Alarm(
            name,
            false,
            episode.id(name),
            change,
            channel.count,
            time,
            episode.symptom(),
            episode.peak(),
            accepted,
            value,
            expected,
            Map.of(),
            channel.tags));
  }

  private void tellOfSilence(Change change, long n, long time) {
    double none = Double.NaN;
    add(
        new Alarm(
            name,
            false,
            silenceId,
            change,
            n,
            time,
            Symptom.SILENT,
            1,
            false,
            none,
            none,
            Map.of(),
            channel.tags));
  }

  private void add(Alarm alarm) {
    if (news.isEmpty()) {
      news = new ArrayList<>();
    }
    news.add(alarm);
  }

  /** A channel that is calm and has never been muted saves nothing. */
  void save(StateWriter out) {
    if (episode.isOpen() || episode.mute.isSet() || !silenceId.isEmpty()) {
      StateSection.EPISODES.write(out, this::write);
    }
  }

  void load(SavedSections saved) {
    expectsSamples = saved.has(StateSection.LEARNER);
    saved.read(StateSection.EPISODES, this::read);
  }

  private void write(StateWriter out) {
    out.writeText(episode.isOpen() || !silenceId.isEmpty() ? name : "");
    out.writeText(silenceId);
    episode.save(out);
  }

  private void read(StateReader in) {
    name = in.readText();
    silenceId = in.readText();
    episode.load(in);
  }
}
