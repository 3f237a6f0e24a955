package io.tapline.lab.papers;

import static org.assertj.core.api.Assertions.assertThat;

import io.tapline.lab.papers.TwoStepExperiment.Race;
import org.junit.jupiter.api.Test;

class FritzschTest {
  @Test
  void twoStepGainsLittleOnRegressionWithAPresetStep() {
    assertThat(speedUp(Regression.WHITE.constantStep())).isBetween(0.9, 1.1);
    assertThat(speedUp(Regression.COLOURED.constantStep())).isBetween(0.9, 1.1);
    assertThat(speedUp(Regression.WHITE.shrinkingStep())).isBetween(0.8, 1.25);
  }

  @Test
  void withOptimalStepsItWinsOnlyOnColouredInput() {
    assertThat(speedUp(Regression.COLOURED.optimalStep(false))).isGreaterThan(1.5);
    assertThat(speedUp(Regression.WHITE.optimalStep(false))).isLessThan(1);
  }

  @Test
  void itGainsLittleForAPerceptron() {
    assertThat(speedUp(Perceptron.problem())).isBetween(0.75, 1.3);
  }

  @Test
  void itSpeedsUpARandomSearchUnlessThatKnowsTheSlopeOfARoundBowl() {
    assertThat(speedUp(new RandomSearch(1, false, 1500).problem())).isGreaterThan(2);
    assertThat(speedUp(new RandomSearch(1, true, 300).problem())).isLessThan(1);
  }

  private static double speedUp(Problem problem) {
    Race race = Race.on(problem, 6, 40);
    assertThat(race.bothFinish()).as(problem.name()).isTrue();
    return race.speedUp();
  }
}
