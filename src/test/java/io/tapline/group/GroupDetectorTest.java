package io.tapline.group;

import static io.tapline.group.Rig.SOUND;
import static io.tapline.group.Rig.bias;
import static org.assertj.core.api.Assertions.assertThat;

import io.tapline.episode.Symptom;
import io.tapline.group.Rig.Trouble;
import io.tapline.group.Rig.Twist;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Groups whose members are in every frame. */
class GroupDetectorTest {
  private final Random random = new Random(3);

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 4, 30})
  void aSoundMachineIsLeftInPeace(int members) {
    assertThat(new Rig(members).runTo(10_000, SOUND).troubles).isEmpty();
  }

  @Test
  void nothingIsSaidUntilItIsWarm() {
    Rig rig = new Rig(4).runTo(300, bias(1, 200, 201, 100));
    assertThat(rig.detector.isWarm()).isFalse();
    assertThat(rig.troubles).isEmpty();
    assertThat(rig.runTo(301, SOUND).detector.isWarm()).isTrue();
  }

  @ParameterizedTest
  @ValueSource(ints = {3, 8, GroupDetector.MAX_MEMBERS})
  void aBiasWithinTheUsualRangeIsOneTroubleForAsLongAsItLasts(int members) {
    Trouble trouble = only(new Rig(members).runTo(2000, bias(2, 1500, 1900, 0.5)));
    assertThat(trouble.from()).isBetween(1500, 1505);
    assertThat(trouble.to()).isBetween(1900, 1940);
    assertThat(trouble.culprit()).isEqualTo(2);
    assertThat(trouble.accepted()).isFalse();
  }

  @ParameterizedTest
  @ValueSource(doubles = {1, 100})
  void theSymptomIsNamed(double size) {
    assertThat(symptom(bias(0, 1000, 1001, size))).isEqualTo(Symptom.SPIKE);
    assertThat(symptom(bias(0, 1000, 1100, size))).isEqualTo(Symptom.SHIFT);
    assertThat(symptom(during((frame, member, value) -> value + size * random.nextGaussian())))
        .isEqualTo(Symptom.NOISIER);
    assertThat(symptom(during((frame, member, value) -> 50 + size))).isEqualTo(Symptom.STUCK);
  }

  @Test
  void aFaultThatReturnsIsFoundEachTime() {
    Twist often =
        (frame, member, value) -> member == 0 && frame % 2000 >= 1500 ? value + 0.5 : value;
    assertThat(new Rig(4).runTo(10_100, often).troubles)
        .hasSize(5)
        .allMatch(trouble -> trouble.to() - trouble.from() > 450);
  }

  @Test
  void severityGrowsWithAFaultThatIsAlreadyTrouble() {
    Rig rig = new Rig(4).runTo(1100, bias(0, 1000, 1100, 5));
    double first = only(rig).peak();
    double second = only(rig.runTo(1200, bias(0, 1100, 1200, 50))).peak();
    assertThat(second).isGreaterThan(5 * first);
    assertThat(only(rig.runTo(1300, bias(3, 1200, 1300, 500))).peak()).isGreaterThan(5 * second);
  }

  @ParameterizedTest
  @ValueSource(doubles = {1, 1e6})
  void aLastingChangeBecomesTheNewNormal(double size) {
    Trouble trouble = only(new Rig(4).runTo(6000, bias(0, 1000, 6000, size)));
    assertThat(trouble.accepted()).isTrue();
    assertThat(trouble.to()).isEqualTo(1999);
  }

  @Test
  void aFrozenGroupNeitherFollowsADriftNorAcceptsIt() {
    Twist drift = (frame, member, value) -> value + (member == 0 ? frame * 2e-5 : 0);
    assertThat(new Rig(4).runTo(20_000, drift).troubles).isEmpty();

    Rig rig = new Rig(4).runTo(1000, drift);
    rig.detector.freeze(true);
    rig.runTo(20_000, drift);
    assertThat(rig.detector.inTrouble()).isTrue();
    assertThat(rig.troubles).noneMatch(Trouble::accepted);
    assertThat(rig.troubles.get(rig.troubles.size() - 1).from()).isLessThan(15_000);

    rig.detector.freeze(false);
    assertThat(rig.runTo(21_000, drift).detector.accepted()).isTrue();
  }

  @Test
  void aGapIsNotASpikeNorIsWhatACounterCountedInIt() {
    assertThat(acrossAnOutage(false).troubles).isNotEmpty();
    assertThat(acrossAnOutage(true).troubles).isEmpty();
  }

  @Test
  void aHigherSensitivityFindsASmallerFault() {
    Twist slight = bias(0, 1000, 1200, 0.13);
    assertThat(new Rig(4).runTo(1300, slight).troubles).isEmpty();
    assertThat(new Rig(4, 2).runTo(1300, slight).troubles).anyMatch(one -> one.from() >= 1000);
    assertThat(new Rig(4, 0.1).runTo(1300, bias(0, 1000, 1200, 5)).troubles).hasSize(1);
  }

  @ParameterizedTest
  @ValueSource(doubles = {1e-90, 1e-12, 1e12, 1e98})
  void aMembersScaleDoesNotMatter(double scale) {
    Twist scaled = (frame, member, value) -> member % 2 == 0 ? value * scale : value;
    Trouble trouble = only(new Rig(4).runTo(1500, bias(0, 1000, 1200, 0.5).and(scaled)));
    assertThat(trouble.culprit()).isZero();
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 30, 100, 250, 600})
  void aWildValueDoesNotBlindIt(int when) {
    Rig rig = new Rig(4).runTo(2300, bias(0, when, when + 1, 1e100).and(bias(0, 2000, 2200, 1)));
    assertThat(rig.troubles).last().matches(one -> one.from() / 10 == 200 && one.culprit() == 0);
  }

  @Test
  void constantsDuplicatesAndCountersHideNothing() {
    double[] copied = new double[1];
    Twist odd =
        (frame, member, value) ->
            switch (member) {
              case 3 -> {
                copied[0] = value;
                yield value;
              }
              case 4 -> copied[0];
              case 5 -> 0;
              case 6 -> 7;
              case 7 -> frame;
              default -> value;
            };
    Trouble trouble = only(new Rig(8).runTo(5000, odd.and(bias(1, 4000, 4200, 0.5))));
    assertThat(trouble.culprit()).isEqualTo(1);
  }

  @Test
  void aFirstMoveFromZeroLeavesRoomForWorse() {
    Twist wakes = (frame, member, value) -> member > 0 ? value : frame < 1000 ? 0 : 1e-3;
    assertThat(only(new Rig(4).runTo(1100, wakes)).peak()).isBetween(1.0, 1000.0);
  }

  @Test
  void anyValuesInAnyFramesAreSafe() {
    double[] odd = {0, 1, 1e100, -1e100, 1e-300, Double.MIN_VALUE, Double.NaN, 1e50};
    for (int members = 0; members < 7; members++) {
      for (int rarity : new int[] {1, 3, 50, 2000}) {
        Twist wild =
            (frame, member, value) ->
                random.nextInt(rarity) == 0 ? odd[random.nextInt(odd.length)] : value;
        Twist phases =
            (frame, member, value) ->
                member % 2 == 0 ? odd[(frame / 1100 + member + rarity) % odd.length] : value;
        new Rig(members).runTo(4000, wild.and(Rig.slow(1, 3)));
        new Rig(members).runTo(9000, phases.and(wild).and(Rig.slow(2, 3)));
      }
    }
  }

  private static Rig acrossAnOutage(boolean told) {
    Twist twist =
        (frame, member, value) -> {
          int time = frame < 2000 ? frame : frame + 100_100;
          return member == 0 ? time : Math.sin(time / 40.0) + 0.01 * value;
        };
    Rig rig = new Rig(4).runTo(2000, twist);
    if (told) {
      rig.detector.gap();
    }
    return rig.runTo(2500, twist);
  }

  private static Twist during(Twist fault) {
    return (frame, member, value) ->
        member == 0 && frame / 100 == 10 ? fault.apply(frame, member, value) : value;
  }

  private static Symptom symptom(Twist fault) {
    return only(new Rig(4).runTo(1300, fault)).symptom();
  }

  static Trouble only(Rig rig) {
    assertThat(rig.troubles).hasSize(1);
    return rig.troubles.get(0);
  }
}
