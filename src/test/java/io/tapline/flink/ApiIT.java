package io.tapline.flink;

import static org.assertj.core.api.Assertions.assertThat;

import io.tapline.channel.Alarm;
import io.tapline.channel.Channel;
import io.tapline.channel.Forecast;
import io.tapline.channel.Output;
import io.tapline.channel.Result;
import io.tapline.channel.Sample;
import io.tapline.channel.Timed;
import io.tapline.config.Models;
import io.tapline.local.LocalFlink;
import io.tapline.order.InMemoryChannels;
import io.tapline.testing.Feed;
import io.tapline.testing.Replay;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import org.apache.flink.api.common.RuntimeExecutionMode;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class ApiIT {
  @Test
  void oneCallGivesResultsAndRejectsWithoutKryo() throws Exception {
    Models models =
        Models.parse("{model: {taps: 4}, channels: [{match: c1, model: {rule: nlms}}]}");
    Random random = new Random(1);
    List<Sample> samples =
        IntStream.range(0, 3000)
            .mapToObj(i ->
                Sample.of("c" + i % 6, i, i == 99 ? Double.NaN : random.nextGaussian())
                    .withRegressors(new double[i % 2]))
            .toList();
    List<Output> expected = new ArrayList<>();
    samples.forEach(new InMemoryChannels(models, 0, expected::add, (channel, advice) -> {}));
    var env =
        StreamExecutionEnvironment.createLocalEnvironment(
            2, LocalFlink.options(Map.of("pipeline.generic-types", "false")));

    Tapline.Streams streams = Tapline.with(models).process(env.fromData(samples));
    var results = streams.results().collectAsync();
    var rejects = streams.rejects().collectAsync();
    env.executeAsync();

    // A rebalance that reordered samples would change the numbers.
    assertThat(results)
        .toIterable()
        .hasSize(2999)
        .containsAll(
            expected.stream().filter(Result.class::isInstance).map(Result.class::cast).toList());
    assertThat(rejects).toIterable().singleElement().isEqualTo(expected.get(99));
  }

  @Test
  void givesForecastsWithoutKryo() throws Exception {
    Models models = Models.parse("forecast: {horizon: 3h, every: 50}");
    List<Sample> samples = Feed.samples(100, n -> Sample.of("a", n * Feed.HOUR, n % 24));
    Channel channel = new Channel(models.forChannel("a"));
    Feed.run(channel, samples);
    var env =
        StreamExecutionEnvironment.createLocalEnvironment(
            2, LocalFlink.options(Map.of("pipeline.generic-types", "false")));

    List<Forecast> forecasts =
        Tapline.with(models).process(env.fromData(samples)).forecasts().executeAndCollect(10);

    assertThat(forecasts).map(Forecast::n).containsExactly(50L, 100L);
    assertThat(forecasts.get(1))
        .usingRecursiveComparison()
        .isEqualTo(channel.forecast("a").orElseThrow());
  }

  @Test
  void givesAlarmsWithoutKryo() throws Exception {
    List<Sample> samples = Feed.samples(600, n -> Sample.of("a", n, n == 500 ? 99 : n * n % 7));
    var env =
        StreamExecutionEnvironment.createLocalEnvironment(
            2, LocalFlink.options(Map.of("pipeline.generic-types", "false")));

    List<Alarm> alarms =
        Tapline.with(Models.parse("")).process(env.fromData(samples)).alarms().executeAndCollect(9);

    assertThat(alarms).hasSize(2).isEqualTo(new Replay(samples).of(Alarm.class));
  }

  @ParameterizedTest
  @EnumSource(names = {"BATCH", "AUTOMATIC"})
  void keepsEachChannelsOrderOnBoundedInput(RuntimeExecutionMode mode) throws Exception {
    Models models = Models.parse("{taps: 4, mse-window: 300}");
    Random random = new Random(1);
    // With no time, so that nothing but their order tells the samples apart.
    List<Sample> samples =
        IntStream.range(0, 20_000)
            .mapToObj(i -> Sample.of("c" + random.nextInt(7), Timed.NO_TIME, random.nextGaussian()))
            .toList();
    List<Output> expected = new ArrayList<>();
    samples.forEach(new InMemoryChannels(models, 0, expected::add, (channel, advice) -> {}));
    var env = StreamExecutionEnvironment.createLocalEnvironment(2, LocalFlink.options(Map.of()));
    env.setRuntimeMode(mode);

    List<Result> results =
        Tapline.with(models).process(env.fromData(samples)).results().executeAndCollect(30_000);

    assertThat(results).hasSameSizeAs(expected);
    assertThat(new HashSet<Output>(results)).isEqualTo(new HashSet<>(expected));
  }
}
