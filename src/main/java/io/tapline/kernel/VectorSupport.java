package io.tapline.kernel;

import com.sun.management.HotSpotDiagnosticMXBean;
import java.lang.management.ManagementFactory;
import java.util.Optional;

/** Decides, once for the JVM, whether the Vector API is there and would be fast. */
public final class VectorSupport {
  /** Two doubles at a time gain nothing over what the JIT makes of plain loops. */
  private static final int MIN_LANES = 4;

  private static final Optional<String> OBSTACLE = findObstacle();

  private VectorSupport() {}

  /** Whether to use vector classes. If not, merely loading one may throw. */
  public static boolean usable() {
    return OBSTACLE.isEmpty();
  }

  /**
   * Changes to the vector twins now, if they are usable, rather than once that pays. It takes a
   * second or two, and is for tests and benchmarks.
   */
  public static void warmUp() {
    FixedStepKernel.HANDOVER.begin().join();
    SelfTuningKernel.HANDOVER.begin().join();
  }

  /** One line for the log: which kernels are running now, and why. */
  public static String describe() {
    if (!usable()) {
      return "scalar kernel: " + OBSTACLE.orElseThrow();
    }
    String vectors = "Vector API kernel, " + VectorLoops.lanes() * Double.SIZE + "-bit vectors";
    boolean fixed = FixedStepKernel.HANDOVER.isOverFor(0);
    if (fixed != SelfTuningKernel.HANDOVER.isOverFor(0)) {
      return vectors + ", for the " + (fixed ? "fixed-step" : "self-tuning") + " rules";
    }
    return fixed ? vectors : "scalar kernel, until there is enough work to compile the " + vectors;
  }

  private static Optional<String> findObstacle() {
    if (ModuleLayer.boot().findModule("jdk.incubator.vector").isEmpty()) {
      return Optional.of(
          "start Java with --add-modules=jdk.incubator.vector to use the faster Vector API");
    }
    try {
      return obstacleInHotSpot();
    } catch (IllegalArgumentException | LinkageError e) {
      return Optional.of("this JVM does not say whether it compiles the Vector API");
    }
  }

  private static Optional<String> obstacleInHotSpot() {
    if (!isOn("UseCompiler")
        || (isOn("TieredCompilation") && !option("TieredStopAtLevel").equals("4"))) {
      return Optional.of("the Vector API is slow without the C2 compiler, which is turned off");
    }
    if (VectorLoops.lanes() < MIN_LANES) {
      return Optional.of("this processor's vectors are narrower than 256 bits");
    }
    return Optional.empty();
  }

  private static boolean isOn(String flag) {
    return Boolean.parseBoolean(option(flag));
  }

  private static String option(String name) {
    return ManagementFactory.getPlatformMXBean(HotSpotDiagnosticMXBean.class)
        .getVMOption(name)
        .getValue();
  }
}
