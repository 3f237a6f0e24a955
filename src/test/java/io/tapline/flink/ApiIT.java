package io.tapline.flink;

import static org.assertj.core.api.Assertions.assertThat;

import io.tapline.channel.Channels;
import io.tapline.channel.Output;
import io.tapline.channel.Result;
import io.tapline.channel.Sample;
import io.tapline.config.Models;
import io.tapline.local.LocalFlink;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.junit.jupiter.api.Test;

class ApiIT {
  @Test
  void oneCallGivesResultsAndRejectsWithoutKryo() throws Exception {
    Models models =
        Models.parse("{model: {taps: 4}, channels: [{match: c1, model: {rule: nlms}}]}");
    Random random = new Random(1);
    List<Sample> samples =
        IntStream.range(0, 3000)
            .mapToObj(
                i ->
                    Sample.of("c" + i % 6, i, i == 99 ? Double.NaN : random.nextGaussian())
                        .withRegressors(new double[i % 2]))
            .toList();
    List<Output> expected = new ArrayList<>();
    samples.forEach(new Channels(models::forChannel, expected::add, (channel, advice) -> {}));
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
}
