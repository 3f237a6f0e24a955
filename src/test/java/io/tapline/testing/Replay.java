package io.tapline.testing;

import io.tapline.align.InMemoryAligner;
import io.tapline.channel.Alarm;
import io.tapline.channel.Input;
import io.tapline.channel.Output;
import io.tapline.config.Settings;
import io.tapline.order.InMemoryChannels;
import java.util.ArrayList;
import java.util.List;

/** What {@code replay} gives for some inputs, as objects. */
public final class Replay {
  public final List<String> advice = new ArrayList<>();

  /** What the aligning step passed on. */
  public final List<Input> aligned = new ArrayList<>();

  private final List<Output> outputs = new ArrayList<>();

  public Replay(List<? extends Input> inputs, String... assignments) {
    Settings settings = Settings.of(assignments);
    InMemoryChannels channels =
        new InMemoryChannels(settings.models(), 0, outputs::add, (name, text) -> {});
    InMemoryAligner.read(
        inputs::forEach,
        settings.groups(),
        settings.models().joins(),
        aligned::add,
        (name, text) -> advice.add(name + ": " + text));
    aligned.forEach(channels);
    channels.finish();
  }

  public <T extends Output> List<T> of(Class<T> kind) {
    return outputs.stream().filter(kind::isInstance).map(kind::cast).toList();
  }

  /** Such as "p7@12 open 12": each alarm's id, state and n. */
  public List<String> story() {
    return of(Alarm.class).stream()
        .map(alarm -> alarm.id() + " " + alarm.state().label() + " " + alarm.n())
        .toList();
  }

  public List<Alarm> groupAlarms() {
    return of(Alarm.class).stream().filter(Alarm::ofGroup).toList();
  }

  public static String culprit(Alarm alarm) {
    return alarm.blame().keySet().iterator().next();
  }
}
