package io.tapline.align;

import io.tapline.channel.Reject;
import io.tapline.channel.Reject.Reason;
import io.tapline.channel.Sample;
import io.tapline.channel.Skip;
import io.tapline.channel.Timed;
import io.tapline.config.Joins.Join;
import io.tapline.filter.Shape;
import io.tapline.state.StateReader;
import io.tapline.state.StateWriter;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Keeps the recent values of some channels, and gives them to others as x. */
final class Junction implements Meeting {
  private static final String PREFIX = "x:";

  /** With its name and its entry in the map. */
  private static final int SOURCE_BYTES = RecentValues.CAPACITY * 16 + 300;

  private final Surroundings around;
  private final Map<String, RecentValues> sources = new LinkedHashMap<>();

  Junction(Surroundings around) {
    this.around = around;
  }

  static String key(String name) {
    return PREFIX + name;
  }

  @Override
  public void take(List<Routed> samples) {
    for (Routed routed : samples) {
      if (!routed.goesOn()) {
        remember((Sample) routed.input());
      }
    }
    for (Routed routed : samples) {
      if (routed.goesOn()) {
        Sample sample = (Sample) routed.input();
        // It has no join if it has waited in state while the settings changed.
        around.joinOf(sample.channel()).ifPresentOrElse(x -> join(sample, x), () -> pass(sample));
      }
    }
  }

  @Override
  public void pass(Timed input) {
    around.give(input);
  }

  private void remember(Sample sample) {
    RecentValues recent = sources.get(sample.channel());
    if (recent == null) {
      if (!around.hasRoom()) {
        return;
      }
      recent = new RecentValues();
      sources.put(sample.channel(), recent);
    }
    recent.add(sample.time(), sample.value());
  }

  private void join(Sample sample, Join join) {
    double[] x = new double[join.sources().size()];
    for (int i = 0; i < x.length; i++) {
      String source = join.sources().get(i);
      RecentValues recent = sources.get(source);
      int slot = recent == null ? -1 : recent.find(sample.time());
      if (recent == null || slot < 0) {
        reject(sample, join, source, whyNone(recent));
        return;
      }
      // A value with no time has no age.
      long age = recent.time(slot) == Timed.NO_TIME ? 0 : sample.time() - recent.time(slot);
      if (age > join.maxAgeMillis()) {
        reject(sample, join, source, "was last heard " + age + " ms before, more than x-age");
        return;
      }
      x[i] = recent.value(slot);
    }
    pass(
        new Sample(
            sample.channel(), sample.time(), sample.value(), join.shape(), x, sample.origin()));
  }

  private String whyNone(@Nullable RecentValues recent) {
    if (recent != null) {
      return "has only later values; if samples come out of order, set input.reorder";
    }
    return around.hasRoom() ? "has had no sample yet" : "is new, and memory holds no more";
  }

  private void reject(Sample sample, Join join, String source, String why) {
    around.give(Reject.of(sample, Reason.BAD_X, "its x " + Reject.excerpt(source) + " " + why));
    if (join.shape().kind() == Shape.Kind.REFERENCE) {
      pass(new Skip(sample.channel(), sample.time(), Double.NaN, sample.origin()));
    }
  }

  @Override
  public boolean retire() {
    return false;
  }

  @Override
  public long footprint() {
    return (long) SOURCE_BYTES * sources.size();
  }

  @Override
  public void save(StateWriter out) {
    out.writeInt(sources.size());
    sources.forEach((name, recent) -> {
      out.writeText(name);
      recent.save(out);
    });
  }

  @Override
  public void load(StateReader in) {
    for (int left = in.readInt(); left > 0; left--) {
      String name = in.readText();
      RecentValues recent = new RecentValues();
      recent.load(in);
      // The values of what is no source now would be stale if it became one again.
      if (around.isSource(name)) {
        sources.put(name, recent);
      }
    }
  }
}
