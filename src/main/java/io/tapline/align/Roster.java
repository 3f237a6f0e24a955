package io.tapline.align;

import io.tapline.channel.Reject;
import io.tapline.channel.Sample;
import io.tapline.config.Groups.Membership;
import io.tapline.group.GroupDetector;
import io.tapline.state.StateReader;
import io.tapline.state.StateWriter;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A group's members by name. It keeps the detector's in step, and hands their samples on. */
final class Roster {
  /** A member's objects, with a name of usual length. */
  private static final int MEMBER_BYTES = 250;

  /** A smaller share of the blame is left out. */
  private static final double LEAST_BLAME = 0.005;

  /** One late sample is nothing to tell the user of. */
  private static final int LATE_BEFORE_ADVICE = 100;

  private final String group;
  private final Surroundings around;
  private final List<Member> members = new ArrayList<>();
  private final Map<String, Member> byName = new HashMap<>();
  private final Framer framer;
  private GroupDetector detector = new GroupDetector(1);
  private boolean hasRefused;
  private long late;

  /** Null until it is asked for. */
  private @Nullable Map<String, String> sharedTags;

  // The samples that go to the framer together.
  private final List<Member> present = new ArrayList<>();
  private double[] values = {};

  Roster(String group, Surroundings around, Framer.FrameSink frames) {
    this.group = group;
    this.around = around;
    framer = new Framer(members, frames);
  }

  GroupDetector detector() {
    return detector;
  }

  /** Takes the samples of one time, when the group has had so many frames. */
  void take(List<Routed> samples, long frames) {
    if (!takeIfPlain(samples, frames)) {
      // By name, since members' order decides the last bits of every sum.
      samples.stream()
          .map(routed -> (Sample) routed.input())
          .filter(sample -> !byName.containsKey(sample.channel()))
          .sorted(Comparator.comparing(Sample::channel))
          .forEachOrdered(sample -> admit(sample, frames));
      rounds(samples).forEach(round -> takeIfPlain(round, frames));
    }
  }

  /** Does nothing unless each sample is another member's. */
  private boolean takeIfPlain(List<Routed> samples, long frames) {
    present.clear();
    if (values.length < members.size()) {
      values = new double[members.size()];
    }
    for (Routed routed : samples) {
      Member member = byName.get(routed.input().channel());
      if (member == null || member.repeats > 0) {
        break;
      }
      member.repeats = 1;
      member.lastFrame = frames;
      if (!member.tags.equals(routed.origin().tags())) {
        member.tags = routed.origin().tags();
        sharedTags = null;
      }
      values[present.size()] = ((Sample) routed.input()).value();
      present.add(member);
    }
    for (Member member : present) {
      member.repeats = 0;
    }
    boolean plain = present.size() == samples.size();
    if (plain
        && !framer.take(samples.get(0).time(), present, values)
        && ++late == LATE_BEFORE_ADVICE) {
      around.advise(
          present.get(0).name,
          "its samples come after the rest of its group's, and are left out of the group. Check its clock, or set input.reorder");
    }
    return plain;
  }

  /** Each member's first sample, then each one's second, and so on. */
  private List<List<Routed>> rounds(List<Routed> samples) {
    List<List<Routed>> rounds = new ArrayList<>();
    for (Routed routed : samples) {
      Member member = byName.get(routed.input().channel());
      if (member != null) {
        if (member.repeats == rounds.size()) {
          rounds.add(new ArrayList<>());
        }
        rounds.get(member.repeats++).add(routed);
      }
    }
    members.forEach(member -> member.repeats = 0);
    return rounds;
  }

  private void admit(Sample sample, long frames) {
    if (byName.containsKey(sample.channel()) || isStranger(sample.channel())) {
      return;
    }
    boolean full = members.size() == GroupDetector.MAX_MEMBERS && !dropOneThatIsGone(frames);
    if (full || !around.hasRoom()) {
      refuse(sample, full);
      return;
    }
    if (members.isEmpty()) {
      detector = newDetector(List.of(sample.channel()));
    }
    add(sample.channel()).lastFrame = frames;
    detector.addMember();
  }

  private boolean dropOneThatIsGone(long frames) {
    Optional<Member> gone =
        members.stream()
            .filter(member -> member.isGone(framer.latest(), frames))
            .min(Comparator.comparingLong(member -> member.lastFrame));
    gone.ifPresent(this::remove);
    return gone.isPresent();
  }

  /** Once for a group, since the channel itself has its results. */
  private void refuse(Sample sample, boolean full) {
    if (!hasRefused) {
      hasRefused = true;
      String why =
          full
              ? "a group has at most " + GroupDetector.MAX_MEMBERS + " members"
              : "memory holds no more; give the job more heap";

      around.give(
          Reject.of(
              sample,
              Reject.Reason.TOO_MANY_CHANNELS,
              "it and later newcomers are left out of the group %s, since %s"
                  .formatted(Reject.excerpt(group), why)));
    }
  }

  private Member add(String name) {
    Member member = new Member(name);
    members.add(member);
    byName.put(name, member);
    sharedTags = null;
    return member;
  }

  private void remove(Member member) {
    detector.removeMember(members.indexOf(member));
    members.remove(member);
    byName.remove(member.name);
    sharedTags = null;
  }

  private GroupDetector newDetector(List<String> names) {
    return new GroupDetector(
        names.stream()
            .flatMap(name -> membership(name).stream())
            .findFirst()
            .map(Membership::sensitivity)
            .orElse(1.0));
  }

  private Optional<Membership> membership(String channel) {
    return around.groupOf(channel).filter(found -> found.name().equals(group));
  }

  /** Whether the settings have changed since a channel was sent here. */
  private boolean isStranger(String channel) {
    return membership(channel).isEmpty();
  }

  boolean hasOnlyStrangers() {
    return !members.isEmpty() && names().stream().allMatch(this::isStranger);
  }

  void dropStrangers() {
    members.stream().filter(member -> isStranger(member.name)).toList().forEach(this::remove);
  }

  List<String> names() {
    return members.stream().map(member -> member.name).toList();
  }

  /** The tags on which all members agree. */
  Map<String, String> tags() {
    if (sharedTags == null) {
      Map<String, String> shared =
          new LinkedHashMap<>(members.isEmpty() ? Map.of() : members.getFirst().tags);
      members.forEach(member -> shared.entrySet().retainAll(member.tags.entrySet()));
      sharedTags = Collections.unmodifiableMap(shared);
    }
    return sharedTags;
  }

  /** Of the latest trouble, largest first. */
  Map<String, Double> blame() {
    double[] shares = detector.blame();
    Map<String, Double> blame = new LinkedHashMap<>();
    IntStream.range(0, shares.length)
        .filter(i -> shares[i] >= LEAST_BLAME)
        .boxed()
        .sorted(Comparator.comparingDouble(i -> -shares[i]))
        .forEachOrdered(i -> blame.put(members.get(i).name, shares[i]));
    return Collections.unmodifiableMap(blame);
  }

  long footprint() {
    return detector.footprint() + (long) MEMBER_BYTES * members.size();
  }

  void save(StateWriter out) {
    out.writeBoolean(hasRefused);
    out.writeInt(members.size());
    for (Member member : members) {
      out.writeText(member.name);
      member.save(out);
    }
    framer.save(out);
    detector.save(out);
  }

  void load(StateReader in) {
    hasRefused = in.readBoolean();
    for (int left = in.readInt(); left > 0; left--) {
      add(in.readText()).load(in);
    }
    framer.load(in);
    detector = newDetector(names());
    detector.load(in);
  }
}
