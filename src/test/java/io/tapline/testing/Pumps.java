package io.tapline.testing;

import static io.tapline.testing.Readings.START;
import static org.assertj.core.api.Assertions.assertThat;

import io.tapline.channel.Sample;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;

/** Machines whose sensors all follow their speed, read once a second. */
public final class Pumps {
  public static final List<String> SENSORS = List.of("flow", "head", "rpm", "valve");

  /** From this step, and for {@link #LEAK_STEPS}, each pump's flow is a little low. */
  public static final int LEAK = 900;

  public static final int LEAK_STEPS = 200;

  public static final String GROUPS = "groups=[{match: '{pump}/*'}]";
  public static final List<String> SETTINGS =
      List.of(GROUPS, "channels=[{match: '{pump}/flow', x: ['{pump}/rpm', '{pump}/valve']}]");

  private Pumps() {}

  /** Each step's samples, with pumps named p0, p1 and so on. */
  public static List<List<Sample>> steps(int pumps, int count) {
    Random random = new Random(1);
    double[] speeds = new double[pumps];
    List<List<Sample>> steps = new ArrayList<>();
    for (int step = 0; step < count; step++) {
      List<Sample> samples = new ArrayList<>();
      for (int pump = 0; pump < pumps; pump++) {
        speeds[pump] = 0.8 * speeds[pump] + random.nextGaussian();
        for (int sensor = 0; sensor < SENSORS.size(); sensor++) {
          double leak = sensor == 0 && step >= LEAK && step < LEAK + LEAK_STEPS ? 2 : 0;
          double value = 50 + (1 + sensor) * (speeds[pump] - leak + 0.02 * random.nextGaussian());
          samples.add(Sample.of("p" + pump + "/" + SENSORS.get(sensor), time(step), value));
        }
      }
      steps.add(samples);
    }
    return steps;
  }

  public static long time(int step) {
    return START + 1000L * step;
  }

  /** A record for each sample, in time order. */
  public static List<String> records(int pumps, int count) {
    return steps(pumps, count).stream()
        .flatMap(List::stream)
        .map(sample -> Readings.json(sample.channel(), sample.time(), sample.value()))
        .toList();
  }

  /** Requires just the lines that {@code replay} writes under {@link #SETTINGS}. */
  public static void assertSameAsReplay(
      Path folder, List<String> records, List<String> results, List<String> alarms)
      throws IOException {
    Path file = folder.resolve("alarms.jsonl");
    List<String> words = new ArrayList<>(List.of("replay", "--alarms=" + file));
    words.add(Files.write(folder.resolve("pumps.jsonl"), records).toString());
    SETTINGS.forEach(setting -> words.add("--set=" + setting));
    Child replay = Child.tapline(folder, words.toArray(String[]::new)).exits(0);

    assertThat(results.stream().sorted().toList())
        .hasSize(records.size() + records.size() / SENSORS.size())
        .isEqualTo(replay.out().lines().sorted().toList());
    assertThat(alarms)
        .anyMatch(alarm -> alarm.contains("\"blame\":{\"p0/flow\""))
        .containsExactlyInAnyOrderElementsOf(Files.readAllLines(file));
  }
}
