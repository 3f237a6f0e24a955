package io.tapline.kernel;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.assertj.core.api.Assertions.withinPercentage;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.util.Arrays;
import java.util.Random;
import java.util.function.IntToDoubleFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The kernel in use against plain formulas, and the twins against each other. */
class FixedStepKernelTest {
  private final FixedStepKernel kernel = new FixedStepKernel();

  private final Random random = new Random(1);

  static IntStream awkwardLengths() {
    return IntStream.of(0, 1, 3, 4, 7, 8, 9, 15, 16, 17, 24, 31, 33, 61, 255, 256, 1025, 4096);
  }

  @ParameterizedTest
  @MethodSource("awkwardLengths")
  void dotProducts(int length) {
    int from = random.nextInt(9);
    double[] w = gaussians(length, 1);
    double[] x = gaussians(from + length, 1);
    double dot = sum(length, i -> w[i] * x[from + i]);

    assertThat(kernel.dot(w, x, from)).isCloseTo(dot, within(1e-11));
    assertThat(kernel.dotWithEnergy(w, x, from)).isCloseTo(dot, within(1e-11));
    assertThat(kernel.energy())
        .isCloseTo(sum(length, i -> x[from + i] * x[from + i]), within(1e-10));
  }

  @ParameterizedTest
  @MethodSource("awkwardLengths")
  void step(int length) {
    double[] z = gaussians(length, 1);
    double[] x = gaussians(length + 5, 1);
    double[] expected = new double[length];
    Arrays.setAll(expected, i -> 0.9 * z[i] + 0.3 * x[5 + i]);

    kernel.step(z, 0.9, 0.3, x, 5);

    assertThat(z).isEqualTo(expected);
  }

  @ParameterizedTest
  @MethodSource("awkwardLengths")
  void twoStepIsTwoSteps(int length) {
    double[] z = gaussians(length, 1);
    double[] d = gaussians(length, 1);
    double[] x = gaussians(length + 5, 1);
    double[] expectedZ = z.clone();
    double[] expectedD = d.clone();
    kernel.step(expectedD, 0.45, 0.3, x, 5);
    kernel.step(expectedZ, 0.9, 1, expectedD, 0);

    kernel.twoStep(z, 0.9, d, 0.45, 0.3, x, 5);

    assertThat(d).isEqualTo(expectedD);
    assertThat(z).isEqualTo(expectedZ);
  }

  @ParameterizedTest
  @MethodSource("awkwardLengths")
  void hyperbolicSums(int length) {
    double[] z = gaussians(length, 2);
    double[] x = gaussians(length + 3, 1);
    double coshSum = sum(length, i -> Math.cosh(z[i]));

    assertThat(kernel.dotSinh(z, x, 3))
        .isCloseTo(sum(length, i -> Math.sinh(z[i]) * x[3 + i]), within(1e-13 * coshSum));
    assertThat(kernel.coshSum()).isCloseTo(coshSum, within(1e-13 * coshSum));
  }

  @ParameterizedTest
  @MethodSource("awkwardLengths")
  void theTwinsGiveTheSameBits(int length) {
    assumeTrue(VectorSupport.usable());
    double[] z = gaussians(length, 2);
    double[] x = gaussians(length + 3, 1);

    assertThat(everyLoop(VectorLoops.INSTANCE, z.clone(), x))
        .isDeepEqualTo(everyLoop(ScalarLoops.INSTANCE, z.clone(), x));
  }

  @Test
  void sinhKeepsItsRelativeAccuracyFromTinyToHuge() {
    double[] z = new double[8];
    double[] x = {0, 0, 0, 0, 0, 1, 0, 0};
    for (double size = 1e-120;
        size < FixedStepKernel.MAX_EXPONENT;
        size *= size < 0.01 ? 7 : 1.01) {
      z[5] = random.nextBoolean() ? size : -size;
      assertThat(kernel.dotSinh(z, x, 0)).isCloseTo(Math.sinh(z[5]), withinPercentage(2e-11));
    }
  }

  @ParameterizedTest
  @ValueSource(doubles = {691, -1500, 2840, 1e300, Double.NEGATIVE_INFINITY, Double.NaN})
  void anEntryOutOfRangeGivesNaNWhereverItIs(double entry) {
    for (int i = 0; i < 11; i++) {
      double[] z = new double[11];
      z[i] = entry;
      assertThat(kernel.dotSinh(z, gaussians(11, 1), 0)).isNaN();
    }
  }

  @Test
  void manyLargeEntriesAreStillInRange() {
    double[] z = new double[4096];
    Arrays.fill(z, 30);
    assertThat(kernel.dotSinh(z, z, 0))
        .isCloseTo(4096 * 30 * Math.sinh(30), withinPercentage(1e-10));
  }

  private static double[][] everyLoop(Loops loops, double[] z, double[] x) {
    double[][] sums = new double[3][3 * FixedStepKernel.GROUP];
    double[] step = z.clone();
    loops.step(z, 0.9, 0.3, x, 3);
    loops.twoStep(z, 0.9, step, 0.45, 0.3, x, 3);
    loops.partialDots(z, x, 3, z.length & -FixedStepKernel.DOT_STRIDE, sums[0]);
    loops.partialDotsAndSquares(z, x, 3, z.length & -FixedStepKernel.GROUP, sums[1]);
    loops.partialHyperbolics(z, x, 3, z.length & -FixedStepKernel.GROUP, sums[2]);
    return new double[][] {z, step, sums[0], sums[1], sums[2]};
  }

  private double[] gaussians(int length, double deviation) {
    return IntStream.range(0, length).mapToDouble(i -> deviation * random.nextGaussian()).toArray();
  }

  private static double sum(int length, IntToDoubleFunction term) {
    return IntStream.range(0, length).mapToDouble(term).sum();
  }
}
