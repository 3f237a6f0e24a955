package io.tapline.bench.accuracy;

import io.tapline.channel.Channel;
import io.tapline.channel.Model;
import io.tapline.channel.Result;
import io.tapline.channel.Sample;
import io.tapline.filter.FilterSpec;
import io.tapline.filter.Rule;
import java.util.List;
import java.util.function.IntFunction;
import java.util.function.IntToDoubleFunction;
import java.util.stream.IntStream;

/** One channel's samples. */
record PublicSeries(List<Sample> samples) {
  /** Errors count from this sample on. */
  private static final int FIRST_SCORED = 100;

  static PublicSeries of(int length, IntToDoubleFunction value, IntFunction<double[]> regressors) {
    return new PublicSeries(
        IntStream.range(0, length)
            .mapToObj(
                n -> Sample.of("c", n, value.applyAsDouble(n)).withRegressors(regressors.apply(n)))
            .toList());
  }

  static PublicSeries of(int length, IntToDoubleFunction value) {
    return of(length, value, n -> new double[0]);
  }

  List<Result> run(Rule rule, int taps) {
    Channel channel = new Channel(Model.of(FilterSpec.of(rule, taps)));
    return samples.stream().map(sample -> (Result) channel.process(sample)).toList();
  }

  double mse(Rule rule) {
    List<Result> results = run(rule, FilterSpec.DEFAULT_TAPS);
    return meanSquare(n -> results.get(n).residual());
  }

  double mseOfLastValue() {
    return meanSquare(n -> samples.get(n).value() - samples.get(n - 1).value());
  }

  private double meanSquare(IntToDoubleFunction error) {
    return IntStream.range(FIRST_SCORED, samples.size())
        .mapToDouble(error)
        .map(e -> e * e)
        .average()
        .orElseThrow();
  }
}
