package io.tapline.bench.kernel;

import io.tapline.filter.Filter;
import io.tapline.filter.FilterSpec;
import io.tapline.filter.Rule;
import io.tapline.filter.Shape;
import io.tapline.filter.Step;
import io.tapline.kernel.VectorSupport;
import io.tapline.testing.Filters;
import java.util.Arrays;
import java.util.Random;
import java.util.concurrent.TimeUnit;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;

/** One sample, predicted and learned, of a noisy echo of a white reference signal. */
@State(Scope.Thread)
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.NANOSECONDS)
public class FilterBenchmark {
  private static final int SAMPLES = 4096;
  private static final int SCALAR_PASSES = 5;
  private static final int CROWD_PASSES = 20;
  private static final int CROWD_TAPS = 21;

  @Param("GD")
  public Rule rule;

  @Param("256")
  public int taps;

  /** Whether every rule runs first, so that the JIT finds many types at each call site. */
  @Param("false")
  public boolean crowded;

  private final double[] reference = new double[SAMPLES];
  private final double[] values = new double[SAMPLES];
  private final Step step = Step.of(reference, Shape.REFERENCE);
  private Filter filter;

  @Setup
  public void setUp() {
    Random random = new Random(1);
    Arrays.setAll(reference, n -> random.nextGaussian());
    for (int n = 0; n < SAMPLES; n++) {
      double earlier = reference[Math.floorMod(n - 2, SAMPLES)];
      values[n] = 0.8 * reference[n] - 0.4 * earlier + 0.1 * random.nextGaussian();
    }
    filter = create(rule, taps);
    // As in a job, the JIT sees the scalar twin first.
    for (int pass = 0; pass < SCALAR_PASSES; pass++) {
      sample();
    }
    VectorSupport.warmUp();
    if (crowded) {
      runEveryRule();
    }
  }

  @Benchmark
  @OperationsPerInvocation(SAMPLES)
  public double sample() {
    return meanSquaredError(filter, SAMPLES);
  }

  /** A filter that has stopped learning may be fast for the wrong reason. */
  @TearDown
  public void checkItLearned() {
    double mse = meanSquaredError(filter, SAMPLES);
    if (!(mse < 0.05)) {
      throw new IllegalStateException(rule + " ended with an MSE of " + mse);
    }
  }

  private void runEveryRule() {
    Filter[] crowd =
        Arrays.stream(Rule.values()).map(each -> create(each, CROWD_TAPS)).toArray(Filter[]::new);
    for (int pass = 0; pass < CROWD_PASSES; pass++) {
      for (Filter each : crowd) {
        meanSquaredError(each, SAMPLES / 16);
      }
    }
  }

  private double meanSquaredError(Filter timed, int samples) {
    double sum = 0;
    for (int n = 0; n < samples; n++) {
      double error = values[n] - timed.predict(step.at(n));
      timed.learn(values[n]);
      sum += error * error;
    }
    return sum / samples;
  }

  private static Filter create(Rule rule, int taps) {
    double learningRate = rule.hasTotalWeight() ? 0.004 : 0.02 / taps;
    FilterSpec spec =
        rule.takesLearningRate()
            ? FilterSpec.fixedStep(rule, taps, learningRate, 4)
            : FilterSpec.of(rule, taps);
    return Filters.create(spec, Shape.REFERENCE);
  }
}
