package io.tapline.flink;

import static java.util.stream.Collectors.groupingBy;
import static org.assertj.core.api.Assertions.assertThat;

import io.tapline.channel.Alarm;
import io.tapline.channel.Control;
import io.tapline.channel.Event;
import io.tapline.channel.Input;
import io.tapline.channel.Output;
import io.tapline.channel.Reject;
import io.tapline.channel.Result;
import io.tapline.channel.Sample;
import io.tapline.channel.Timed;
import io.tapline.channel.Unordered;
import io.tapline.config.Models;
import io.tapline.flink.runtime.Host;
import io.tapline.order.InMemoryChannels;
import io.tapline.order.SilenceWatch.Clock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.Future;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.runtime.checkpoint.CheckpointOptions;
import org.apache.flink.runtime.checkpoint.OperatorSubtaskState;
import org.apache.flink.runtime.state.hashmap.HashMapStateBackend;
import org.apache.flink.runtime.state.memory.MemCheckpointStreamFactory;
import org.apache.flink.state.rocksdb.EmbeddedRocksDBStateBackend;
import org.apache.flink.streaming.util.KeyedOneInputStreamOperatorTestHarness;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.ValueSource;

/** The operator in Flink's harness, where the test is the clock and chooses each checkpoint. */
@ParameterizedClass
@ValueSource(booleans = {false, true})
class ChannelOperatorTest {
  /** Each channel is over 64 KB, so this holds only a few. */
  private static final long CACHE_BYTES = 300_000;

  private static final Models MODELS = Models.parse("{rule: nlms, taps: 4096, mse-window: 130}");

  @Parameter boolean rocksDb;

  private final List<Output> outputs = new ArrayList<>();
  private KeyedOneInputStreamOperatorTestHarness<String, Input, Output> harness;
  private Models models = MODELS;
  private Host host = new Host(Clock.LISTENING_TIME, false, Duration.ZERO);
  private long watermark;
  private long checkpoints;

  @AfterEach
  void close() throws Exception {
    harness.close();
  }

  @Test
  void theCacheChangesNoResultThroughEvictionsAndRestores() throws Exception {
    Random random = new Random(1);
    List<Output> expected = new ArrayList<>();
    InMemoryChannels plain = new InMemoryChannels(MODELS, 0, expected::add, (name, advice) -> {});
    restart(Duration.ZERO, 0);
    for (int n = 0; n < 4000; n++) {
      // A few channels come often, and the rest seldom.
      Sample sample =
          Sample.of("c" + random.nextInt(n % 2 == 0 ? 3 : 40), n, random.nextGaussian());
      plain.accept(sample);
      harness.processElement(sample, 0);
      if (n % 700 == 0) {
        restart(Duration.ZERO, 0);
      }
    }
    assertThat(outputs()).isEqualTo(expected);
  }

  @Test
  void onTheHeapItWaitsForASnapshotRatherThanCopyAllChannels() throws Exception {
    restart(Duration.ZERO, 0);
    for (int n = 0; n < 40; n++) {
      send("c" + n);
    }
    Future<?> unwritten =
        harness
            .getOperator()
            .snapshotState(
                1,
                0,
                CheckpointOptions.forCheckpointWithDefaultLocation(),
                new MemCheckpointStreamFactory(Integer.MAX_VALUE))
            .getKeyedStateManagedFuture();
    send("c20");
    assertThat(unwritten).isNotDone();

    for (int n = 21; n < 40; n++) {
      send("c" + n);
    }
    assertThat(unwritten.isDone()).isEqualTo(!rocksDb);
    unwritten.cancel(true);
  }

  @Test
  void gatheredInputsLeaveInEachChannelsOrderAtABarrierOrAWatermark() throws Exception {
    host = new Host(Clock.LISTENING_TIME, false, Duration.ofMinutes(1));
    restart(Duration.ZERO, 0);
    for (int n = 0; n < 6; n++) {
      harness.processElement(Sample.of("c" + n % 2, n, n), 0);
    }
    assertThat(outputs()).isEmpty();
    restart(Duration.ZERO, 0);
    harness.processElement(Sample.of("c0", 6, 6), 0);
    harness.processWatermark(0);

    assertThat(outputs().stream().map(output -> ((Result) output).time()).toList())
        .isIn(List.of(0L, 2L, 4L, 1L, 3L, 5L, 6L), List.of(1L, 3L, 5L, 0L, 2L, 4L, 6L));
  }

  @Test
  void gatheringChangesNeitherAResultNorWhichChannelsTheLimitLetsIn() throws Exception {
    host = new Host(Clock.LISTENING_TIME, false, Duration.ofMinutes(1));
    Random random = new Random(1);
    List<Output> expected = new ArrayList<>();
    InMemoryChannels plain = new InMemoryChannels(MODELS, 30, expected::add, (name, advice) -> {});
    restart(Duration.ZERO, 30);
    for (int n = 0; n < 2000; n++) {
      Sample sample = Sample.of("c" + random.nextInt(n < 1000 ? 20 : 60), n, random.nextGaussian());
      plain.accept(sample);
      harness.processElement(sample, 0);
      if (n % 500 == 499) {
        restart(Duration.ZERO, 30);
      } else if (n % 250 == 249) {
        harness.processWatermark(n);
      }
    }
    assertThat(expected).hasAtLeastOneElementOfType(Reject.class);
    assertThat(byChannel(outputs())).isEqualTo(byChannel(expected));
  }

  @Test
  void aGatheredNameThatWasRefusedLeavesNothingBehind() throws Exception {
    host = new Host(Clock.LISTENING_TIME, false, Duration.ofMinutes(1));
    restart(Duration.ZERO, 1);
    List<String> names = List.of("kept", "a", "b", "c");
    for (String name : names) {
      harness.processElement(Sample.of(name, 0, 1), 0);
    }
    harness.processWatermark(0);
    // One that the cache had kept would be held for its turn.
    for (String name : names) {
      harness.processElement(new Unordered(Sample.of(name, 1, 1), 100), 0);
    }
    assertThat(outputs()).filteredOn(Reject.class::isInstance).hasSize(6);
  }

  private static Map<String, List<Output>> byChannel(List<Output> all) {
    return all.stream()
        .collect(
            groupingBy(output ->
                switch (output) {
                  case Result result -> result.channel();
                  case Alarm alarm -> alarm.channel();
                  default -> ((Reject) output).subject();
                }));
  }

  @Test
  void heldInputsOutliveARestoreAndLeaveAtTheWatermark() throws Exception {
    restart(Duration.ZERO, 0);
    harness.processElement(new Unordered(Sample.of("a", 2, 20), 100), 0);
    harness.processElement(new Unordered(Sample.of("a", 1, 10), 200), 0);
    restart(Duration.ZERO, 0);
    harness.processWatermark(99);
    assertThat(outputs()).isEmpty();

    harness.processWatermark(100);
    restart(Duration.ZERO, 0);
    harness.processWatermark(1000);

    assertThat(outputs()).map(output -> ((Result) output).value()).containsExactly(10.0, 20.0);
  }

  @Test
  void silenceRetiresAChannelAndMakesRoomButAnOutageDoesNot() throws Exception {
    restart(Duration.ofSeconds(20), 2);
    send("quiet");
    send("busy");
    passSeconds(1000, false);
    passSeconds(10, true);
    assertThat(send("quiet"))
        .isInstanceOfSatisfying(
            Result.class, result -> assertThat(result.event()).isEqualTo(Event.NONE));
    assertThat(send("new")).isInstanceOf(Reject.class);

    passSeconds(30, true);
    restart(Duration.ofSeconds(20), 2);

    Result returned = (Result) send("quiet");
    assertThat(returned.event()).isEqualTo(Event.RESET);
    assertThat(returned.n()).isEqualTo(3);
  }

  @Test
  void silenceOpensWhileTheJobListensAndClosesWhenTheChannelReturns() throws Exception {
    models = Models.parse("{silent-after: 60s}");
    restart(Duration.ZERO, 0);
    listen(1);
    send("a");
    listen(59);
    send("a");
    listen(60);
    assertThat(alarms()).isEmpty();

    listen(5);
    restart(Duration.ZERO, 0);
    listen(200);
    assertThat(alarms()).containsExactly("a@2 open silent");

    send("a");
    assertThat(alarms()).containsExactly("a@2 open silent", "a@2 closed silent");
  }

  @Test
  void neitherAnOutageNorARestartIsSilence() throws Exception {
    models = Models.parse("{silent-after: 60s}");
    restart(Duration.ZERO, 0);
    send("a");
    listen(50);
    watermark += 3_600_000;
    listen(55);
    restart(Duration.ZERO, 0);
    watermark += 3_600_000;
    listen(55);
    assertThat(alarms()).isEmpty();

    listen(15);
    assertThat(alarms()).containsExactly("a@1 open silent");
  }

  @Test
  void aJobThatOftenFallsBehindStillNoticesSilence() throws Exception {
    models = Models.parse("{silent-after: 60s}");
    restart(Duration.ZERO, 0);
    send("a");
    for (int spell = 0; spell < 7; spell++) {
      watermark += 10_000;
      listen(20);
    }
    assertThat(alarms()).containsExactly("a@1 open silent");
  }

  @Test
  void inAJobOfYourOwnSilenceFollowsTheWatermarkAndHeedsAMute() throws Exception {
    models = Models.parse("{silent-after: 60s}");
    host = Host.OTHER_JOB;
    restart(Duration.ZERO, 0);
    harness.processElement(Sample.of("a", 1000, 1), 0);
    harness.processElement(Sample.of("b", 1000, 1), 0);
    harness.processElement(Control.mute("b", Duration.ofHours(1)), 0);
    restart(Duration.ZERO, 0);
    harness.processWatermark(61_000);
    assertThat(alarms()).isEmpty();

    harness.processWatermark(3_601_000);
    assertThat(alarms()).containsExactly("a@1 open silent");
    harness.processWatermark(3_601_001);
    assertThat(alarms()).containsExactly("a@1 open silent", "b@1 open silent");
  }

  @Test
  void retirementClosesAnEpisode() throws Exception {
    models = Models.parse("{silent-after: 5s}");
    restart(Duration.ofSeconds(20), 0);
    send("quiet");
    listen(10);
    passSeconds(30, true);
    listen(1);
    assertThat(alarms()).containsExactly("quiet@1 open silent", "quiet@1 closed silent");
  }

  @Test
  void whatIsSetOutlivesRestartsAndTakesNoChannelsPlace() throws Exception {
    models = Models.parse("");
    restart(Duration.ZERO, 1);
    harness.processElement(Control.set("typo", Map.of("taps", "3")), 0);
    harness.processElement(Control.set("a", Map.of("silent-after", "60s")), 0);
    restart(Duration.ZERO, 1);
    assertThat(send("a")).isInstanceOf(Result.class);
    assertThat(send("typo")).isInstanceOf(Reject.class);

    restart(Duration.ZERO, 1);
    listen(70);
    assertThat(alarms()).containsExactly("a@1 open silent");
  }

  @Test
  void whatIsSetGivesWayToSettingsThatItDoesNotSuit() throws Exception {
    restart(Duration.ZERO, 0);
    harness.processElement(Control.set("a", Map.of("taps", "3")), 0);
    models = Models.parse("{rule: nlms, weights: [0, 0]}");
    restart(Duration.ZERO, 0);

    assertThat(send("a")).isInstanceOf(Result.class);
  }

  /** Moves the watermark on as a job does that keeps up. */
  private void listen(int seconds) throws Exception {
    for (int i = 0; i < 5 * seconds; i++) {
      watermark += 200;
      harness.processWatermark(watermark);
    }
  }

  private List<String> alarms() {
    return outputs().stream()
        .filter(Alarm.class::isInstance)
        .map(Alarm.class::cast)
        .map(alarm -> alarm.id() + " " + alarm.state().label() + " " + alarm.reason().label())
        .toList();
  }

  private void passSeconds(int seconds, boolean busy) throws Exception {
    for (int i = 0; i < seconds; i++) {
      if (busy) {
        send("busy");
      }
      harness.setProcessingTime(harness.getProcessingTime() + 1000);
    }
  }

  private Output send(String channel) throws Exception {
    harness.processElement(Sample.of(channel, Timed.NO_TIME, 1), 0);
    return outputs().get(outputs.size() - 1);
  }

  private List<Output> outputs() {
    outputs.addAll(harness.extractOutputValues());
    harness.getOutput().clear();
    return outputs;
  }

  /** Starts the operator, from a checkpoint of the last one if there was one. */
  private void restart(Duration retireAfter, int maxChannels) throws Exception {
    OperatorSubtaskState state = null;
    if (harness != null) {
      harness.prepareSnapshotPreBarrier(++checkpoints);
      state = harness.snapshot(checkpoints, 0);
      outputs();
      harness.close();
    }
    harness =
        new KeyedOneInputStreamOperatorTestHarness<>(
            new ChannelOperator(models, retireAfter, maxChannels, host, CACHE_BYTES),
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
