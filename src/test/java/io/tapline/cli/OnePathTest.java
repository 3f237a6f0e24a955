package io.tapline.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import io.tapline.config.Settings;
import io.tapline.lab.tune.Tuning;
import io.tapline.recording.Recording;
import io.tapline.testing.Readings;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** {@code tune} must measure the samples that {@code replay} would learn. */
class OnePathTest {
  @TempDir Path folder;

  @Test
  void tuneFollowsReorder() throws IOException {
    List<String> lines =
        IntStream.range(0, 2000)
            .mapToObj(n -> Readings.json("a", n, Math.sin(0.3 * n) + n % 7 / 1e3))
            .collect(Collectors.toCollection(ArrayList::new));
    String inOrder = tuned(lines);
    Collections.shuffle(lines, new Random(1));

    assertThat(tuned(lines, "input.reorder=1s")).isEqualTo(inOrder);
    assertThat(tuned(lines)).isNotEqualTo(inOrder);
  }

  @Test
  void tuneKeepsTheDelayLineInStepAcrossRejectedValues() throws IOException {
    Random random = new Random(1);
    double[] far = random.doubles(3000, -1, 1).toArray();
    List<String> lines =
        IntStream.range(3, far.length)
            .mapToObj(n ->
                "{\"x\":%s,\"value\":%s}"
                    .formatted(
                        far[n], n % 10 == 0 ? "null" : far[n - 3] + 0.01 * random.nextGaussian()))
            .toList();

    Matcher least = Pattern.compile("give an MSE of (\\S+)\\.").matcher(tuned(lines));

    assertThat(least.find()).isTrue();
    assertThat(Double.parseDouble(least.group(1))).isCloseTo(1e-4, within(2e-5));
  }

  private String tuned(List<String> lines, String... assignments) throws IOException {
    String file = Files.write(folder.resolve("samples.jsonl"), lines).toString();
    Settings settings = Settings.of(assignments);
    return Tuning.of(
            inputs -> Recording.read(file, settings.input(), inputs),
            settings.models(),
            0.1,
            reject -> {})
        .text();
  }
}
