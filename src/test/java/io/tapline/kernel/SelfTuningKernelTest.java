package io.tapline.kernel;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.sun.management.ThreadMXBean;
import java.lang.management.ManagementFactory;
import java.time.Duration;
import java.util.Random;
import org.awaitility.Awaitility;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SelfTuningKernelTest {
  @BeforeEach
  void needsVectors() {
    assumeTrue(VectorSupport.usable());
  }

  @ParameterizedTest
  @CsvSource({"1, 1, 1", "8, 1e-100, 1", "9, 1e99, 0", "20, 1, 1", "45, 1e-320, 1", "45, 1e3, 0"})
  void theTwinsGiveTheSameBits(int size, double scale, double curvature) {
    Exercise scalar = new Exercise(new ScalarTuningKernel(), size, scale, curvature);
    Exercise vector = new Exercise(VectorTuningKernel.newKernel(), size, scale, curvature);
    for (int n = 0; n < 300; n++) {
      assertThat(vector.next()).isEqualTo(scalar.next());
    }
    assertThat(vector.rows).isEqualTo(scalar.rows);
    for (int row = 0; row < size; row++) {
      for (int at = row * scalar.stride; at <= row * scalar.stride + row; at++) {
        assertThat(vector.matrix[at]).isEqualTo(scalar.matrix[at]);
      }
    }
  }

  @Test
  void onceCompiledTheVectorTwinAllocatesNothing() {
    ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
    Exercise vector = new Exercise(VectorTuningKernel.newKernel(), 20, 1, 1);
    Awaitility.await()
        .pollInSameThread()
        .pollInterval(Duration.ofMillis(1))
        .atMost(Duration.ofSeconds(30))
        .untilAsserted(() -> {
          long before = threads.getCurrentThreadAllocatedBytes();
          for (int n = 0; n < 1000; n++) {
            vector.next();
          }
          assertThat(threads.getCurrentThreadAllocatedBytes() - before).isLessThan(1000);
        });
  }

  /** Runs every loop on seeded features, among which are zeros and outliers. */
  private static final class Exercise {
    final int stride;
    final double[] rows;
    final double[] matrix;
    private final Random random = new Random(1);
    private final SelfTuningKernel kernel;
    private final int size;
    private final double scale;
    private final double curvature;
    private final double[] features;

    Exercise(SelfTuningKernel kernel, int size, double scale, double curvature) {
      this.kernel = kernel;
      this.size = size;
      this.scale = scale;
      this.curvature = curvature;
      stride = SelfTuningKernel.padded(size);
      features = new double[2 * stride];
      rows = new double[3 * stride];
      matrix = new double[size * stride];
    }

    double next() {
      for (int i = 0; i < size; i++) {
        features[i] = random.nextInt(3) * scale * (random.nextDouble() - 0.5);
        features[i] *= random.nextInt(50) == 0 ? 10 : 1e-6;
        features[stride + i] = random.nextInt(4);
      }
      double output = SelfTuningKernel.dot(rows, 2 * stride, features, 0, stride);
      kernel.normalise(features, 0, stride, rows, stride);
      kernel.findSlopes(rows, 2 * stride, 0.5, curvature, 0.1);
      double sums = output + kernel.energy() + kernel.slopeSum() + kernel.output();
      kernel.step(rows, 2 * stride, kernel.units(), 0, 0.01, curvature, 2);
      kernel.addOuterProduct(matrix, stride, size, 0.9, 0.1, features, 0);
      return sums + kernel.slopeSum();
    }
  }
}
