package io.tapline.kafka.commit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tapline.kafka.commit.SimulatedJob.Fault;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.logging.log4j.Level;
import org.apache.logging.log4j.core.config.Configurator;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/**
 * Drives the protocol's own classes through seeded histories of crashes, stalls, timeouts,
 * savepoints and rescales. In the end a consumer must see each output once, and each channel's in
 * order. {@code -Dhistories=N} runs more.
 */
class ProtocolModelTest {
  private static final int HISTORIES = Integer.getInteger("histories", 100);
  private static final int STEPS = 500;

  private enum Release {
    PRESENT,
    FORMAT_2,
    UPGRADED_HALF_WAY
  }

  @BeforeAll
  static void silence() {
    Configurator.setLevel("io.tapline", Level.OFF);
  }

  @AfterAll
  static void restoreLogging() {
    Configurator.reconfigure();
  }

  @ParameterizedTest
  @EnumSource
  void keepsThePromiseUnder(Fault fault) {
    int refusals = runAll(EnumSet.of(fault), Release.PRESENT);

    if (fault != Fault.ZOMBIE && fault != Fault.RENAME) {
      assertThat(refusals).as("histories that met the fault").isPositive();
    }
  }

  /** A log that has lost its tail cannot also tell that a snapshot is old. */
  @Test
  void keepsThePromiseUnderFaultsTogether() {
    runAll(
        EnumSet.of(Fault.NAMESAKE, Fault.OLD_SNAPSHOT, Fault.ZOMBIE, Fault.RENAME),
        Release.PRESENT);
    runAll(EnumSet.of(Fault.LOST_TAIL, Fault.ZOMBIE), Release.PRESENT);
  }

  @Test
  void takesOverFromFormat2AtAnyMoment() {
    assertThat(runAll(Set.of(), Release.UPGRADED_HALF_WAY)).isZero();
  }

  @ParameterizedTest
  @EnumSource(names = "RENAME", mode = EnumSource.Mode.EXCLUDE)
  void catchesTheProtocolOfFormat2Under(Fault fault) {
    assertThatThrownBy(() ->
            IntStream.range(0, 5000)
                .forEach(seed -> run(seed, EnumSet.of(fault), Release.FORMAT_2)))
        .isInstanceOf(WrongOutput.class);
  }

  @Test
  void findsNoFaultWithFormat2UnderCrashesAlone() {
    runAll(Set.of(), Release.FORMAT_2);
  }

  private static final class WrongOutput extends AssertionError {
    private static final long serialVersionUID = 1;

    WrongOutput(String message) {
      super(message);
    }
  }

  private static int runAll(Set<Fault> faults, Release release) {
    return IntStream.range(0, HISTORIES).map(seed -> run(seed, faults, release)).sum();
  }

  /** Gives the number of refusals, each of which had its cause. */
  private static int run(int seed, Set<Fault> faults, Release release) {
    Random random = new Random(seed * 0x9E3779B97F4A7C15L);
    SimulatedKafka kafka = new SimulatedKafka();
    boolean format2 = release != Release.PRESENT;
    List<SimulatedJob> jobs = new ArrayList<>();
    jobs.add(new SimulatedJob("a", kafka, random, faults, format2));
    List<String> expected = new ArrayList<>();
    try {
      int turningPoint = random.nextInt(STEPS);
      for (int step = 0; step < STEPS; step++) {
        if (step == turningPoint && faults.contains(Fault.NAMESAKE)) {
          jobs.add(new SimulatedJob("b", kafka, random, faults, format2));
        } else if (step == turningPoint && release == Release.UPGRADED_HALF_WAY) {
          jobs.get(0).upgrade();
        }
        jobs.get(random.nextInt(jobs.size())).step();
      }
      jobs.forEach(SimulatedJob::kill);
      jobs.forEach(job -> expected.addAll(job.finish()));
    } catch (AssertionError e) {
      // Format 2 hangs too, but that is not what it is to be caught for.
      if (release == Release.FORMAT_2 && !faults.isEmpty()) {
        return 0;
      }
      throw new AssertionError("seed " + seed + ": " + e.getMessage(), e);
    } finally {
      jobs.forEach(SimulatedJob::kill);
    }
    List<String> found = new ArrayList<>(kafka.committed("residuals"));
    // Rejects have no key, and so no order.
    kafka.committed("rejects").stream()
        .sorted(Comparator.comparingInt(ProtocolModelTest::input))
        .forEach(found::add);
    if (!byChannel(found).equals(byChannel(expected))) {
      throw new WrongOutput("seed %d gave %s".formatted(seed, byChannel(found)));
    }
    return jobs.stream().mapToInt(job -> job.refusals).sum();
  }

  private static int input(String output) {
    return Integer.parseInt(output.substring(output.lastIndexOf(' ') + 1));
  }

  private static Map<String, List<Integer>> byChannel(List<String> outputs) {
    return outputs.stream()
        .collect(
            Collectors.groupingBy(
                output -> output.substring(0, output.lastIndexOf(' ')),
                Collectors.mapping(ProtocolModelTest::input, Collectors.toList())));
  }
}
