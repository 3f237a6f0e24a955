package io.tapline.filter;

import io.tapline.channel.Channel;
import io.tapline.channel.Origin;
import io.tapline.channel.Result;
import io.tapline.channel.Sample;
import java.util.Arrays;
import java.util.Random;

/** Seeded samples of a known linear system, of any of the three kinds. */
final class Signal {
  /** As a recursion on its own past, this is stable and well above its noise. */
  static final double[] SYSTEM = {0.9, -0.6, 0.2};

  static final double NOISE = 0.1;

  final Shape shape;

  /** The latest sample. */
  final double[] x;

  double value;

  private final Step step;

  private final Random random = new Random(7);
  private final double[] inputs = new double[SYSTEM.length];

  /** Given regressors number {@code inputs}, of which only the first three matter. */
  Signal(Shape.Kind kind, int inputs) {
    shape =
        switch (kind) {
          case OWN_PAST -> Shape.OWN_PAST;
          case REFERENCE -> Shape.REFERENCE;
          case REGRESSORS -> Shape.regressors(inputs);
        };
    x = new double[shape.width()];
    step = Step.of(x, shape);
  }

  /** The least MSE. A recursion has no other input than its noise, so that is stronger. */
  double leastMse() {
    return noise() * noise();
  }

  /** Moves to the next sample without allocating. */
  void advance() {
    for (int i = 0; i < x.length; i++) {
      x[i] = random.nextGaussian();
    }
    if (shape.kind() == Shape.Kind.REGRESSORS) {
      System.arraycopy(x, 0, inputs, 0, inputs.length);
    } else {
      System.arraycopy(inputs, 0, inputs, 1, inputs.length - 1);
      inputs[0] = x.length == 0 ? value : x[0];
    }
    value = noise() * random.nextGaussian();
    for (int i = 0; i < inputs.length; i++) {
      value += SYSTEM[i] * inputs[i];
    }
  }

  Sample next() {
    advance();
    return sample(value, x.clone());
  }

  /** A sample of this shape whose numbers are all the same. */
  Sample flat(double number) {
    double[] same = new double[x.length];
    Arrays.fill(same, number);
    return sample(number, same);
  }

  /** Feeds a filter, and gives its MSE. */
  double train(Filter filter, int samples) {
    double sum = 0;
    for (int n = 0; n < samples; n++) {
      advance();
      double error = value - filter.predict(step);
      filter.learn(value);
      sum += error * error;
    }
    return sum / samples;
  }

  /** Feeds a channel, and gives its MSE. */
  double train(Channel channel, int samples) {
    double sum = 0;
    for (int n = 0; n < samples; n++) {
      sum += Math.pow(((Result) channel.process(next())).residual(), 2);
    }
    return sum / samples;
  }

  private Sample sample(double number, double[] with) {
    return new Sample("c", 0, number, shape, with, Origin.NONE);
  }

  private double noise() {
    return shape.kind() == Shape.Kind.OWN_PAST ? 0.7 : NOISE;
  }
}
