package io.tapline.season;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ProfileTest {
  private final Profile profile = new Profile(new Profile.Habit(24, 0.2, 3));

  @ParameterizedTest
  @ValueSource(doubles = {1e-80, 1, 1e80})
  void learnsTheShapeWithoutItsMeanAtAnySize(double size) {
    profile.start(240, 240, 0);
    for (int time = 0; time < 240 * 60; time++) {
      profile.add(size * (0.01 + wave(time)) - profile.moveTo(time));
    }
    for (int time = -240; time < 0; time += 7) {
      assertThat(profile.read(time) / size).isCloseTo(wave(time), within(0.02));
    }
  }

  @Test
  void aReadingHoldsNothingOfThePresentVisit() {
    profile.start(240, 240, 0);
    profile.moveTo(1);
    profile.add(100);
    assertThat(profile.moveTo(2)).isZero();
    assertThat(profile.moveTo(241)).isGreaterThan(40);
  }

  @Test
  void aRetunedProfileKeepsItsPhase() {
    profile.start(240, 240, 0);
    for (int time = 0; time < 2400; time++) {
      profile.add(wave(time) - profile.moveTo(time));
    }
    double later = profile.read(2460);
    profile.retune(244, 2400);
    assertThat(profile.read(2461)).isCloseTo(later, within(1e-6));
  }

  @Test
  void aPeriodOfOneSampleHasNoProfile() {
    profile.start(240, 1.2, 0);
    profile.add(5);
    assertThat(profile.moveTo(500)).isZero();
  }

  private static double wave(double time) {
    return Math.sin(2 * Math.PI * time / 240);
  }
}
