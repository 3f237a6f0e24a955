package io.tapline.lab.papers;

import io.tapline.lab.Convergence;
import java.util.OptionalLong;
import java.util.function.LongFunction;

/** Learning curves: a loss for each sample. */
final class Curves {
  private Curves() {}

  /** The mean curve of runs with consecutive seeds. */
  static double[] mean(long firstSeed, int runs, LongFunction<double[]> run) {
    double[] mean = run.apply(firstSeed);
    for (int done = 1; done < runs; done++) {
      double[] curve = run.apply(firstSeed + done);
      for (int i = 0; i < mean.length; i++) {
        mean[i] += (curve[i] - mean[i]) / (done + 1);
      }
    }
    return mean;
  }

  static OptionalLong samplesTo(double[] curve, double level) {
    Convergence convergence = new Convergence();
    for (double loss : curve) {
      convergence.add(loss, level);
    }
    return convergence.samples();
  }
}
