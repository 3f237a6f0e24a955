package io.tapline.lab.papers;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.assertj.core.api.Assertions.withinPercentage;

import io.tapline.lab.papers.EchoExperiment.Learning;
import io.tapline.lab.papers.SteadyStateExperiment.Point;
import io.tapline.lab.papers.SteadyStateExperiment.Target;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class HillWilliamsonTest {
  @ParameterizedTest
  @EnumSource
  void theSteadyStateIsWithinOneAndAHalfPercentOfTheTheory(Target target) {
    for (RuleUnderTest contender :
        List.of(
            RuleUnderTest.GD, RuleUnderTest.EGU, RuleUnderTest.EG_ROOMY, RuleUnderTest.EG_LOOSE)) {
      for (double load : new double[] {0.05, 0.1}) {
        Point point = SteadyStateExperiment.measure(target, contender, load, 50_000, 100_000);
        assertThat(point.measured())
            .as("%s at %s", contender.label(), load)
            .isCloseTo(point.predicted(), withinPercentage(1.5));
      }
    }
  }

  @Test
  void thePrintedJacobianMissesMostOfTheExcessAtALargeU() {
    Point point =
        SteadyStateExperiment.measure(Target.SPARSE, RuleUnderTest.EG_LOOSE, 0.1, 20_000, 50_000);
    assertThat(point.measured() - 0.25).isGreaterThan(8 * (point.printed() - 0.25));
  }

  @Test
  void theDirectSoundAndTheCeilingsEchoComeWhenAndAsGeometrySays() {
    int hertz = 343_000;
    double[] millimetres = Room.STUDIO.reflections(hertz, 2300);
    double viaCeiling = Math.sqrt(1 + 0.25 + 4);

    assertThat(Arrays.copyOf(millimetres, 1500)).containsOnly(0);
    assertThat(millimetres[1500]).isCloseTo(1 / (4 * Math.PI * 1.5), within(1e-12));
    assertThat(millimetres[2291])
        .isCloseTo(Math.sqrt(0.95) / (4 * Math.PI * viaCeiling), within(1e-12));
  }

  @Test
  void theRoomsGetSparserInThePapersOrder() {
    assertThat(
            Stream.of(Room.CONCRETE, Room.OFFICE, Room.STUDIO)
                .map(r -> r.path(8000, 1024).sparseness()))
        .isSorted();
  }

  @Test
  void inASparseRoomEgStartsSoonerButAtThePapersUFinishesLater() {
    EchoPath path = Room.STUDIO.path(16_000, 512);
    Learning gd = new Learning(path, RuleUnderTest.GD, 20_000, 2);
    Learning paper = new Learning(path, RuleUnderTest.EG_PAPER, 20_000, 2);
    Learning roomy = new Learning(path, RuleUnderTest.EG_ROOMY, 20_000, 2);

    assertThat(paper.toTenDecibels().orElseThrow()).isLessThan(gd.toTenDecibels().orElseThrow());
    assertThat(paper.toNearlySettled().orElse(Long.MAX_VALUE))
        .isGreaterThan(2 * gd.toNearlySettled().orElseThrow());
    assertThat(gd.finalOverLeast()).isCloseTo(1.25, within(0.08));
    assertThat(roomy.finalOverLeast()).isCloseTo(gd.finalOverLeast(), within(0.03));
  }
}
