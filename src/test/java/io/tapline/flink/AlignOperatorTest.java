package io.tapline.flink;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.mapping;
import static java.util.stream.Collectors.toList;
import static org.assertj.core.api.Assertions.assertThat;

import io.tapline.align.Router;
import io.tapline.channel.Alarm;
import io.tapline.channel.GroupResult;
import io.tapline.channel.Input;
import io.tapline.channel.Output;
import io.tapline.channel.Sample;
import io.tapline.channel.Unordered;
import io.tapline.config.OutputSettings;
import io.tapline.config.Settings;
import io.tapline.episode.Episode.Change;
import io.tapline.format.output.OutputEncoder;
import io.tapline.testing.Pumps;
import io.tapline.testing.Replay;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.runtime.checkpoint.OperatorSubtaskState;
import org.apache.flink.runtime.state.hashmap.HashMapStateBackend;
import org.apache.flink.state.rocksdb.EmbeddedRocksDBStateBackend;
import org.apache.flink.streaming.util.KeyedOneInputStreamOperatorTestHarness;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.ValueSource;

/** The aligning step in Flink's harness, where the test is the clock. */
@ParameterizedClass
@ValueSource(booleans = {false, true})
class AlignOperatorTest {
  private static final String[] SETTINGS = Pumps.SETTINGS.toArray(String[]::new);
  private static final long PATIENCE = 5000;

  @Parameter boolean rocksDb;

  private final List<Input> passedOn = new ArrayList<>();
  private KeyedOneInputStreamOperatorTestHarness<String, Input, Input> harness;
  private Router router;
  private long checkpoints;

  @AfterEach
  void close() throws Exception {
    harness.close();
  }

  @Test
  void anyOrderWithinTheDelayAndAnyRestoreGiveWhatReplayGives() throws Exception {
    Random random = new Random(1);
    List<Sample> samples = new ArrayList<>();
    for (Sample one : Pumps.steps(2, 1300).stream().flatMap(List::stream).toList()) {
      // One pump's sensors report together, and the other's at their own moments.
      long offset = one.channel().startsWith("p0") ? 0 : random.nextInt(50);
      if (one.channel().endsWith("flow") || random.nextInt(20) > 0) {
        samples.add(Sample.of(one.channel(), one.time() + offset, one.value()));
      }
    }
    samples.sort(Comparator.comparingLong(Sample::time));
    Replay replay = new Replay(samples, SETTINGS);
    IdentityHashMap<Sample, Long> readAt = new IdentityHashMap<>();
    samples.forEach(sample -> readAt.put(sample, sample.time() + random.nextLong(PATIENCE)));
    samples.sort(Comparator.comparing(readAt::get));

    restart(SETTINGS);
    for (Sample sample : samples) {
      send(sample, readAt.get(sample));
      harness.processWatermark(readAt.get(sample) - PATIENCE);
      if (random.nextInt(1000) == 0) {
        restart(SETTINGS);
      }
    }
    harness.processWatermark(Long.MAX_VALUE);

    assertThat(replay.groupAlarms()).isNotEmpty();
    assertThat(byChannel(passedOn())).isEqualTo(byChannel(replay.aligned));
  }

  @Test
  void settingsWithoutItCloseItsEpisodesAndLoseNoSample() throws Exception {
    runIntoTheLeak(SETTINGS);
    Sample waiting = Sample.of("p0/flow", Pumps.time(Pumps.LEAK + 10), 1);
    send(waiting, 1);

    restart();
    harness.processWatermark(1);

    assertThat(passedOn()).last().usingRecursiveComparison().isEqualTo(waiting);
    assertThat(lastAlarm().state()).isEqualTo(Change.CLOSED);
    int given = passedOn().size();
    restart();
    assertThat(passedOn()).hasSize(given);
  }

  @Test
  void retirementClosesItsEpisodeAndKeepsItsCount() throws Exception {
    String[] settings = {Pumps.GROUPS, "job.retire-after=20s"};
    runIntoTheLeak(settings);
    for (int second = 1; second < 30; second++) {
      send(Sample.of("other/a", second, 1), 0);
      harness.setProcessingTime(1000L * second);
    }
    assertThat(lastAlarm().state()).isEqualTo(Change.CLOSED);

    restart(settings);
    send(Sample.of("p0/flow", Pumps.time(5000), 1), 0);
    harness.processWatermark(0);

    assertThat(passedOn())
        .contains(new GroupResult("p0", Pumps.LEAK + 11, Pumps.time(5000), 0, false, Map.of()));
  }

  private void runIntoTheLeak(String... settings) throws Exception {
    restart(settings);
    for (Sample sample : Pumps.steps(1, Pumps.LEAK + 10).stream().flatMap(List::stream).toList()) {
      send(sample, 0);
    }
    harness.processWatermark(0);
    assertThat(lastAlarm().state()).isNotEqualTo(Change.CLOSED);
  }

  private Alarm lastAlarm() {
    return (Alarm)
        passedOn().stream().filter(Alarm.class::isInstance).reduce((a, b) -> b).orElseThrow();
  }

  private void send(Sample sample, long readAt) throws Exception {
    List<Input> routed = new ArrayList<>();
    router.route(sample, straight -> {}, one -> routed.add(new Unordered(one, readAt)));
    for (Input input : routed) {
      harness.processElement(input, 0);
    }
  }

  /** All but the samples that go straight to their channels, as text. */
  private static Map<String, List<String>> byChannel(List<Input> inputs) {
    return inputs.stream()
        .filter(input -> !(input instanceof Sample sample && sample.x().length == 0))
        .collect(groupingBy(Input::channel, mapping(AlignOperatorTest::describe, toList())));
  }

  private static String describe(Input input) {
    return input instanceof Sample sample
        ? sample.time() + Arrays.toString(sample.x())
        : new String(new OutputEncoder(OutputSettings.DEFAULT).encode((Output) input), UTF_8);
  }

  private List<Input> passedOn() {
    passedOn.addAll(harness.extractOutputValues());
    harness.getOutput().clear();
    return passedOn;
  }

  private void restart(String... assignments) throws Exception {
    OperatorSubtaskState state = null;
    if (harness != null) {
      state = harness.snapshot(++checkpoints, 0);
      passedOn();
      harness.close();
    }
    Settings settings = Settings.of(assignments);
    router = new Router(settings.groups(), settings.models().joins());
    harness =
        new KeyedOneInputStreamOperatorTestHarness<>(
            new AlignOperator(
                settings.groups(), settings.models().joins(), settings.job().retireAfter()),
            Input::channel,
            Types.STRING);
    harness.setStateBackend(
        rocksDb ? new EmbeddedRocksDBStateBackend() : new HashMapStateBackend());
    harness.setup(new MessageSerializer<>());
    if (state != null) {
      harness.initializeState(state);
    }
    harness.open();
  }
}
