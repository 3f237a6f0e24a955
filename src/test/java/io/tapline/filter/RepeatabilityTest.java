package io.tapline.filter;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.tapline.kernel.VectorSupport;
import io.tapline.testing.Filters;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** All rules give the same bits in a JVM with another kernel, width or compiler. */
class RepeatabilityTest {
  private static final String VECTORS = "--add-modules=jdk.incubator.vector ";

  @ParameterizedTest
  @CsvSource({
    "-Xshare:auto, scalar kernel: start Java with --add-modules",
    VECTORS + "-XX:TieredStopAtLevel=1, scalar kernel: the Vector API is slow without the C2",
    VECTORS + "-XX:MaxVectorSize=16, scalar kernel: this processor",
    VECTORS + "-XX:MaxVectorSize=32, 'Vector API kernel, 256-bit vectors'",
    VECTORS + "-XX:-UseFMA, Vector API kernel"
  })
  void anotherJvmGivesTheSameBits(String options, String kernel)
      throws IOException, InterruptedException {
    assumeTrue(kernel.startsWith("scalar") || VectorSupport.usable(), "this JVM has no vectors");
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.addAll(List.of(options.split(" ", -1)));
    command.addAll(List.of("-cp", System.getProperty("java.class.path"), Digest.class.getName()));
    Process process = new ProcessBuilder(command).redirectErrorStream(true).start();
    String output = new String(process.getInputStream().readAllBytes(), UTF_8);

    assertThat(process.waitFor()).as(output).isZero();
    assertThat(output.lines())
        .anyMatch(line -> line.startsWith(kernel))
        .contains(Digest.ofEveryRule());
  }

  /** Runs long enough for the JIT to take each loop through its tiers on the way. */
  static final class Digest {
    private Digest() {}

    public static void main(String[] args) {
      VectorSupport.warmUp();
      System.out.println(VectorSupport.describe());
      System.out.println(ofEveryRule());
    }

    static String ofEveryRule() {
      StringBuilder digest = new StringBuilder();
      for (Rule rule : Rule.values()) {
        for (double eta : rule.takesLearningRate() ? new double[] {0, 0.002} : new double[1]) {
          FilterSpec spec = new Spec(rule, 45).eta(eta).u(4).build();
          for (Shape.Kind kind : List.of(Shape.Kind.REFERENCE, Shape.Kind.OWN_PAST)) {
            Signal signal = new Signal(kind, 1);
            Filter filter = Filters.create(spec, signal.shape);
            // The first has no prediction.
            signal.train(filter, 1);
            double mse = signal.train(filter, 5000);
            assertThat(mse).isFinite();
            digest.append(mse).append(' ');
          }
        }
      }
      return digest.toString();
    }
  }
}
