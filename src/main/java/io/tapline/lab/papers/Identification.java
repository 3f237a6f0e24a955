package io.tapline.lab.papers;

import io.tapline.filter.Filter;
import io.tapline.filter.FilterSpec;
import io.tapline.filter.Shape;
import io.tapline.filter.Step;
import io.tapline.filter.fixed.FixedStep;
import io.tapline.kernel.FixedStepKernel;
import java.util.Arrays;
import java.util.SplittableRandom;

/** Hill and Williamson's trial: white Gaussian input through a target, with noise added. */
final class Identification {
  static final double INPUT_VARIANCE = 9;

  private final double[] input;
  private final double[] output;

  Identification(double[] target, double noiseDeviation, int samples, long seed) {
    SplittableRandom random = new SplittableRandom(seed);
    int taps = target.length;
    double[] oldestFirst = new double[taps];
    Arrays.setAll(oldestFirst, i -> target[taps - 1 - i]);
    // The silence in front is what a filter's delay line starts with.
    input = new double[taps - 1 + samples];
    output = new double[samples];
    FixedStepKernel kernel = new FixedStepKernel();
    for (int n = 0; n < samples; n++) {
      input[taps - 1 + n] = random.nextGaussian(0, Math.sqrt(INPUT_VARIANCE));
      output[n] = kernel.dot(oldestFirst, input, n) + random.nextGaussian(0, noiseDeviation);
    }
  }

  /** A new filter's squared error at each sample. */
  double[] losses(FilterSpec.Gradient spec) {
    Filter filter = FixedStep.create(spec, Shape.REFERENCE);
    Step step = Step.of(input, Shape.REFERENCE);
    int start = input.length - output.length;
    double[] losses = new double[output.length];
    for (int n = 0; n < output.length; n++) {
      double error = output[n] - filter.predict(step.at(start + n));
      filter.learn(output[n]);
      losses[n] = error * error;
    }
    return losses;
  }
}
